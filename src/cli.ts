import { main } from "@shio/cli";

process.exitCode = await main(process.argv.slice(2));
