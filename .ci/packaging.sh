#!/usr/bin/env bash
# Follows the README as a new user would, on what is committed: from a fresh clone, a tarball and a git URL.
set -euo pipefail
repository=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export npm_config_audit=false npm_config_fund=false

git clone --quiet "$repository" "$scratch/clone"
(cd "$scratch/clone" && npm start > "$scratch/demo.txt")
for word in HELD SENT VERIFIED TAMPERED; do grep --quiet "$word" "$scratch/demo.txt"; done

install_and_run() {
  mkdir "$scratch/$1" && cd "$scratch/$1"
  echo '{ "type": "module" }' > package.json
  npm install "$2"
  npx --no shio new a
  npx --no shio run a/agent.shio | grep REFUND
  for example in injection payables regulated; do
    npx --no shio new "$example" --from "$example"
    (cd "$example" && npx --no shio test --strict | grep "all passed")
  done
}

install_and_run from-git "git+file://$scratch/clone"
tarball=$(cd "$scratch/clone" && npm pack --silent --pack-destination "$scratch")
install_and_run from-tarball "$scratch/$tarball"

# A TypeScript project imports the agent. A wrong argument fails its type check, and the right one runs.
npx --no shio build a/agent.shio
cat > right.ts <<'TS'
import { replay } from "shio";
import { refund } from "./a/agent.shio.js";

const llm = replay(() => ({ order: "A-1001", amount: 5 }));
console.log(await refund({ message: { name: "mail", text: "Order A-1001" }, llm }));
TS
sed 's/{ name: "mail", text: "Order A-1001" }/42/' right.ts > wrong.ts
tsc=("$repository/node_modules/.bin/tsc" --strict --module nodenext --target es2022)
"${tsc[@]}" right.ts
node right.js | grep REFUND
if "${tsc[@]}" --noEmit wrong.ts > errors.txt; then echo "a wrong argument type passed tsc"; exit 1; fi
grep "not assignable to type 'SourceInput'" errors.txt
