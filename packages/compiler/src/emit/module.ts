import { type Context, identifier, lines, literal } from "./context.ts";
import { tracked } from "./functions.ts";
import { block } from "./statements.ts";

/** One file as a generator function. It takes the runtime's kernel and a link, and returns its top-level names and `main`. */
export function moduleFunction(cx: Context): string {
  const { top } = cx.unit.names;
  const body = cx.declaring(top, [], () => tracked(cx, block(cx, cx.unit.module.body)));
  const exported = [...top.variables.keys()].map((name) => `[${literal(name)}, ${identifier(name)}]`);
  return lines(
    "function* ($kernel, $link) {",
    `const { ${[...cx.helpers].map((name) => `${name}: $${name}`).join(", ")} } = $kernel;`,
    `const $file = ${literal(cx.unit.file.path)};`,
    ...[...cx.globals].map((name) => `const $$${name} = $link.global(${literal(name)});`),
    cx.constants.join("\n"),
    "let $main = null;",
    body,
    `return { names: [${exported.join(", ")}], main: $main };`,
    "}",
  );
}
