import { isUrl, showPlace } from "@shio/ledger";
import { driverFor, loadPostgres } from "@shio/ledger/node";
import { defineCommand, UsageError } from "../../command.ts";
import { printable, say, sayJson } from "../../terminal.ts";
import { JSON_OPTION } from "./ledger.ts";

export const command = defineCommand({
  usage: "schema [url]",
  summary: "Create the tables, views and roles for ledgers in a PostgreSQL database",
  options: (parser) =>
    parser.positional("url", { type: "string", describe: "postgres://owner@host/database" }).options({
      print: { type: "boolean", conflicts: "json", describe: "Only print the SQL, for your own migration tool" },
      json: JSON_OPTION,
    }),
  async run({ url, print, json }) {
    if (print) {
      say((await loadPostgres()).SCHEMA_SQL);
      return 0;
    }
    if (url === undefined || !isUrl(url))
      throw new UsageError("name the database by its postgres:// URL, or give --print");
    const { version, created } = await (await driverFor(url)).createSchema(url);
    if (json) sayJson({ version, created });
    else say(printable(`${created ? "created" : "found"} schema version ${version} in ${showPlace(url)}`));
    return 0;
  },
});
