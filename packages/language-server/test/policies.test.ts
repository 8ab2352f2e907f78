import { expect, test } from "vitest";
import { editor, slice } from "./editor.ts";

const RULES = `policy "Handling" version 1:
    effective 2020-01-01
    Email: vault, retain 2 years

table "Limits" version 1:
    effective 2020-01-01
    cap: 100
`;

const DRAFT = `table "Limits" version 2:
    effective 2999-01-01
    applies_to "IN"
    cap: 80
    floor: 5
`;

const LEND = `type Person:
    mail: str as email
    tel: str as PhoneNumber

agent lend(asked: int):
    limits = in_force("Limits")
    return limits.floor < asked < limits["cap"]
`;

const FILES = { "policies/rules.policy": RULES, "policies/draft.policy": DRAFT, "lend.shio": LEND };

test("a policy's mistakes are shown as it is typed, also those against another file", async () => {
  const it = await editor(FILES);
  for (const [text, found] of [
    [DRAFT, []],
    [DRAFT.replace("80", "80%"), [["bad-value", "80%"]]],
    [DRAFT.replace("2999", "2019"), [["out-of-order", 'table "Limits" version 2:']]],
  ]) {
    await it.type("policies/draft.policy", text);
    const diagnostics = await it.diagnostics("policies/draft.policy");
    expect(diagnostics.map(({ code, range }) => [code, slice(text, range)])).toEqual(found);
  }
});

test.each([true, false])("programs lead to their policies (in a project: %s)", async (rooted) => {
  const it = await editor(FILES, { rooted });
  expect(await it.definitions("lend.shio", "as em‸ail")).toEqual(["policies/rules.policy:3:Email"]);
  expect(await it.definitions("lend.shio", '["c‸ap"]')).toEqual([
    "policies/draft.policy:4:cap",
    "policies/rules.policy:7:cap",
  ]);
  expect(await it.hover("lend.shio", '["c‸ap"]')).toContain(
    "| Limits, 2 | 2999-01-01 | IN | 80 |\n| Limits, 1 | 2020-01-01 | all | 100 |",
  );
  expect(await it.hover("lend.shio", "as Ph‸oneNumber")).toBe("No policy in this project names PhoneNumber.");
  expect(await it.offers("lend.shio", LEND.replace("limits.floor", "limits.‸"))).toEqual(["cap", "floor"]);
  expect(await it.offers("lend.shio", LEND.replace('"Limits")', '"‸'))).toEqual(["Limits"]);
  expect(await it.offers("lend.shio", LEND.replace("as PhoneNumber", "as ‸"))).toEqual(["Email", "Public"]);
});

test("a policy file has hover, references, an outline and completion, also beside a line that cannot be read", async () => {
  const it = await editor(FILES);
  const name = "policies/rules.policy";
  await it.type(name, `${RULES}    [[[\n`);
  expect(await it.hover(name, "va‸ult")).toContain("Kept in the vault");
  expect(await it.references(name, "Em‸ail")).toEqual([`${name}:3:Email`, "lend.shio:2:email"]);
  expect(await it.definitions(name, "c‸ap")).toEqual([`${name}:7:cap`, "policies/draft.policy:4:cap"]);
  const outline = await it.ask("documentSymbol", name, "‸");
  expect(outline.map((symbol) => [symbol.name, ...symbol.children.map((child) => child.name)])).toEqual([
    ["Handling version 1", "Email"],
    ["Limits version 1", "cap"],
  ]);
  const offers = (line) => it.offers(name, RULES.replace("    Email", `${line}\n    Email`));
  expect(await offers("    ‸")).toEqual([
    "effective",
    "timezone",
    "applies_to",
    "source",
    "approved_by",
    "PhoneNumber",
  ]);
  expect(await offers("    PAN: ‸")).toEqual(["clear", "vault", "hashed", "drop"]);
  expect(await offers("    PAN: vault, r‸")).toEqual(["retain"]);
});

test("a rename reaches versions that are still to come, and never one that has taken effect", async () => {
  const it = await editor(FILES);
  expect(await it.rename("policies/draft.policy", "fl‸oor", "least")).toEqual({
    "policies/draft.policy": DRAFT.replace("floor", "least"),
    "lend.shio": LEND.replace("floor", "least"),
  });
  await expect(it.rename("lend.shio", '["c‸ap"]', "most")).rejects.toThrow('"Limits" version 1 has taken effect');
  await expect(it.rename("lend.shio", "limits.fl‸oor", "cap")).rejects.toThrow("already in use");
});
