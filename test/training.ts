import { spawnSync } from "node:child_process";
import { project } from "./project.ts";

/** Three recorded decisions: two whose reading passed its checks, and one whose reading did not. */
export function trainingProject(dataClass = "", traces = "records") {
  const folder = project({
    "main.shio": `
      from shop import exists, ship
      type Order:
          id: str ${dataClass}
          count: int
      agent take(note: str, llm):
          read order: Order from note by llm:
              Read the order.
          read mood: str by llm:
              In one word, the mood?
          check quoted: f"{order.count} of {order.id}" in note
          check known: exists(order.id)
          rule decide:
              return "HOLD" if checks.failures() else ship(order.id)
          return decide
      train take on "records/take-*.json" with model "HuggingFaceTB/SmolLM2-135M-Instruct"
      main:
          for count, read_as in [(2, 2), (3, 3), (4, 40)]:
              replies = {"order": f'\`\`\`json\\n{{"id": "B7", "count": {read_as}}}\\n\`\`\`', "mood": '"calm"'}
              take(f"Send {count} of B7.", replay(lambda request: replies[request.name]))`,
    "shop.mjs": `
      import { appendFileSync } from "node:fs";
      import { lookup } from "shio";
      export const exists = lookup((id) => (console.log("asked for", id), id === "B7"));
      export const ship = () => appendFileSync("shipped", "x");`,
  });
  folder.sign();
  folder.shio("run", "main.shio", "--traces", traces);
  const rows = (name) =>
    folder
      .read(`shio-train/take/${name}.jsonl`)
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  const rewards = ({ record, read }, completions) => {
    const input = completions.map((completion) => JSON.stringify({ record, read, completion })).join("\n");
    const [node, ...args] = JSON.parse(folder.read("shio-train/take/train.json")).reward;
    const { stdout } = spawnSync(node, args, {
      cwd: folder.folder,
      env: folder.env,
      input,
      encoding: "utf8",
    });
    return stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).reward);
  };
  const recordOf = (count) => folder.records().find(({ inputs }) => inputs.note?.includes?.(`${count} of`)).file;
  return { ...folder, rows, rewards, recordOf };
}
