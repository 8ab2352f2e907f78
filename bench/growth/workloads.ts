// Inputs that can be made at any size, and the commands that must cope with each. Commands run in their order.

export interface Workload {
  what: string;
  size: number;
  files(size: number): Record<string, string>;
  /** The arguments of `shio`, or one of the hosts. RECORD stands for the first record in `records`. */
  commands: string[];
}

const repeat = (count: number, text: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => text(index)).join("");

const RUN = "run main.shio --traces records";
const WITH_POLICIES = "--policies policies";
const VERIFY = "verify records --pubkey keys/shio-signing.pub";
const ONE_RECORD = [RUN, "show RECORD", "replay RECORD", `${VERIFY} --every-signature`, "test --from RECORD"];
const EVIDENCE = `evidence records --from 2020-01-01 --to 2099-01-01 --pubkey keys/shio-signing.pub -o pack ${WITH_POLICIES}`;

const policy = (version: number, date: string, phone: string): string => `
policy "Data" version ${version}:
    effective ${date}
    source "Circular ${version}"
    approved_by "Compliance"
    Name: vault, retain 9 years
    Phone: ${phone}

table "Limits" version ${version}:
    effective ${date}
    source "Circular ${version}"
    approved_by "Risk"
    cap: ${1000 + version}
`;

const dayAfter2020 = (days: number): string => new Date(Date.UTC(2020, 0, 1 + days)).toISOString().slice(0, 10);

const CLAIMS = `regulated
type Claim:
    name: str as Name
    phone: str as Phone
    amount: int
codes:
    OVER: "The claim is over the limit."
def answer(request):
    name, phone, amount = request.sources[0].text.split(";")
    return {"name": name, "phone": phone, "amount": int(amount)}
model llm = replay(answer)
agent pay(note: str):
    limits = in_force("Limits")
    read claim: Claim from note by llm:
        Read the claim.
    check quoted: claim.name in note and claim.phone in note
    check small as OVER: claim.amount <= limits.cap
    signoff PAY when amount == 7 by role "controller"
    rule decide:
        if checks.failures():
            return {"action": "REVIEW"}
        return {"action": "PAY", "amount": claim.amount}
    return decide
train pay on "records" with model "publisher/name"
main:
    parallel(lambda n: pay(f"Person {n};98200{n:07d};{min(n, 10 + n % 1100)}"), range(COUNT), 64)
`;

export const WORKLOADS: Workload[] = [
  {
    what: "lines of a program",
    size: 5000,
    files: (size) => ({
      "main.shio": `type Order:\n    total: int\n${repeat(
        size / 10,
        (n) => `def fee${n}(total):
    return total * ${n} // 100
agent desk${n}(note: str, llm):
    read order: Order from note by llm:
        What is the total?
    check small: fee${n}(order.total) < 900, "the fee is {fee${n}(order.total)}"
    rule decide:
        return {"action": "SHIP" if small else "HOLD", "desk": ${n}}
    return decide

`,
      )}main:\n    return desk1("Ten.", replay(lambda request: {"total": 10}))\n`,
    }),
    commands: [
      "check main.shio --strict",
      "build main.shio",
      "explain main.shio",
      RUN,
      "replay RECORD",
      "host-load.mjs",
      "host-plugin.mjs",
    ],
  },
  {
    what: "bytes of a source",
    size: 10_000_000,
    files: (size) => ({
      "big.txt": `${repeat(size / 50, (n) => `Line ${String(n).padStart(8)}: a card payment of 41.20, café. \n`)}Meera Rao earns 5,200.00.`,
      "main.shio": `import grounding
type Income:
    name: str pii
    amount: decimal
agent assess(statement: Source, llm):
    read income: Income from statement by llm:
        Read the income.
    check named: grounding.quote_in(income.name, statement.text)
    check stated: grounding.number_in(income.amount, statement.text)
    return "OK" if named and stated else "REVIEW"
main:
    return assess(Source("statement", path="big.txt"), replay(lambda request: {"name": "Meera Rao", "amount": 5200}))
`,
    }),
    commands: [...ONE_RECORD, "host-source.mjs"],
  },
  {
    what: "items of a reading, each with checks",
    size: 10_000,
    files: (size) => ({
      "main.shio": `type Line:
    sku: str
    cents: int
agent book(llm):
    read lines: list[Line] by llm:
        Read the lines.
    for n, line in enumerate(lines):
        check positive[n]: line.cents % 3 > 0, "{line.sku} costs {line.cents}"
        check coded[n] after positive: line.sku.startswith("S")
        rule booked[n]:
            return "HOLD" if checks.failures(n) else {"action": "BOOK", "sku": line.sku}
    return len(checks.failures())
main:
    return book(replay(lambda request: [{"sku": f"S-{n}", "cents": n} for n in range(${size})]))
`,
    }),
    commands: ONE_RECORD,
  },
  {
    what: "classified values",
    size: 1000,
    files: (size) => ({
      "policies/bank.policy": policy(1, "2020-01-01", "hashed"),
      "main.shio": `type Person:
    name: str as Name
    phone: str as Phone
agent screen(roster: str, llm):
    read people: list[Person] from roster by llm:
        Read the roster.
    check listed: all(person.phone in roster for person in people)
    rule greetings:
        return [f"Dear {person.name}" for person in people if listed]
    return len(greetings)
main:
    people = [{"name": f"Asha {n:04x}ra", "phone": f"+91 98200 {n:05d}"} for n in range(${size})]
    return screen(str(people), replay(lambda request: people))
`,
    }),
    commands: [
      `${RUN} ${WITH_POLICIES}`,
      ...ONE_RECORD.slice(1),
      `audit records ${WITH_POLICIES} --every-vault`,
      "erase RECORD --reason asked",
    ],
  },
  {
    what: "policy versions",
    size: 500,
    files: (size) => ({
      "policies/bank.policy": repeat(size, (n) => policy(n + 1, dayAfter2020(n), "vault")),
      "main.shio": CLAIMS.replace("COUNT", "20"),
    }),
    commands: [
      `policy show ${WITH_POLICIES}`,
      `policy check main.shio ${WITH_POLICIES}`,
      `policy impact main.shio ${WITH_POLICIES} --at ${dayAfter2020(5)}`,
      `${RUN} ${WITH_POLICIES}`,
      `audit records ${WITH_POLICIES}`,
      `replay records ${WITH_POLICIES}`,
    ],
  },
  {
    what: "records",
    size: Number(process.env.BENCH_RECORDS ?? 50_000),
    files: (size) => ({
      "policies/bank.policy": policy(1, "2020-01-01", "vault"),
      "stricter/bank.policy": policy(1, "2020-01-01", "vault") + policy(2, "2021-01-01", "hashed"),
      "main.shio": CLAIMS.replace("COUNT", `${size}`),
    }),
    commands: [
      `${RUN} ${WITH_POLICIES}`,
      VERIFY,
      "anchor records",
      "prove RECORD",
      "show records",
      "reasons records",
      "signoff records",
      "settle records",
      "host-decisions.mjs",
      "label RECORD --right",
      "replay records --json",
      "monitor records",
      `audit records ${WITH_POLICIES}`,
      EVIDENCE,
      "train main.shio --include-classified",
      "export records copy",
      `retention records ${WITH_POLICIES}`,
      "erase records --subject 982000000007 --reason asked",
      "migrate records --policies stricter --reason circular",
      "hold RECORD --reason case",
      "keygen next",
      "rotate records --to next/shio-signing.key",
    ],
  },
];
