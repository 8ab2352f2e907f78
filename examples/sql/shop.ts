import { readFileSync } from "node:fs";
import openSqlite from "@sqlite.org/sqlite-wasm";
import { lookup } from "shio";

/** What SQLite says of a text, having compiled its first statement and run nothing. */
interface Verdict {
  error: string | null;
  rest: string;
  only_selects: boolean;
  tables: string[];
}

const MOST_ROWS = 1000;
const MOST_STEPS = 10_000_000;
const LONGEST_VALUE = 100_000;

const { capi, oo1 } = await openSqlite();
const SELECTING: number[] = [capi.SQLITE_SELECT, capi.SQLITE_READ, capi.SQLITE_FUNCTION, capi.SQLITE_RECURSIVE];

const db = new oo1.DB();
db.exec(readFileSync(new URL("shop.sql", import.meta.url), "utf8"));
db.exec("PRAGMA query_only = ON");
capi.sqlite3_limit(db, capi.SQLITE_LIMIT_LENGTH, LONGEST_VALUE);

export const schema = lookup((tables: string[]) =>
  tables.map((name) => db.selectValue("SELECT sql FROM sqlite_schema WHERE name = ?", [name])).join(";\n"),
);

export const judge = lookup((sql: string): Verdict => {
  let onlySelects = true;
  // Some pragmas take effect as they are compiled, so all else is turned into a no-op there and then.
  const authorize = (_: unknown, action: number) => {
    onlySelects &&= SELECTING.includes(action);
    return SELECTING.includes(action) ? capi.SQLITE_OK : capi.SQLITE_IGNORE;
  };
  capi.sqlite3_set_authorizer(db, authorize, 0);
  try {
    const statement = db.prepare(sql);
    const first = capi.sqlite3_sql(statement);
    onlySelects &&= capi.sqlite3_stmt_readonly(statement) !== 0 && capi.sqlite3_stmt_isexplain(statement) === 0;
    statement.finalize();
    const tables = onlySelects ? tablesOpenedBy(first) : [];
    return { error: null, rest: sql.slice(first.length).trim(), only_selects: onlySelects, tables };
  } catch (error) {
    const message = String((error as Error).message).replace(/^SQLITE_\w+: sqlite3 result code \d+: /, "");
    return { error: message, rest: "", only_selects: false, tables: [] };
  } finally {
    capi.sqlite3_set_authorizer(db, () => capi.SQLITE_OK, 0);
  }
});

export function rows(sql: string): object[] {
  capi.sqlite3_progress_handler(db, MOST_STEPS, () => 1, 0);
  const statement = db.prepare(sql);
  try {
    const found: object[] = [];
    while (statement.step()) {
      if (found.push({ ...statement.get({}) }) > MOST_ROWS) throw new Error(`it gives more than ${MOST_ROWS} rows`);
    }
    return found;
  } finally {
    statement.finalize();
  }
}

/** Read from the compiled program, where no alias, view or `WITH` can disguise a table. */
function tablesOpenedBy(select: string): string[] {
  const names = db.selectObjects(`EXPLAIN ${select}`).flatMap(({ opcode, p2, p3 }) => {
    if (opcode === "VOpen") return "a virtual table";
    if (opcode !== "OpenRead" && opcode !== "ReopenIdx") return [];
    const owner = db.selectValue("SELECT tbl_name FROM sqlite_schema WHERE rootpage = ?", [p2 ?? null]);
    return p3 === 0 && owner ? String(owner) : "sqlite_schema";
  });
  return [...new Set(names)];
}
