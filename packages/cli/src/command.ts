import type { ArgumentsCamelCase, Argv } from "yargs";

/** 0: fine. 1: what was checked is wrong. 2: the job could not be done. */
export type ExitCode = 0 | 1 | 2;

export interface Command {
  /** As yargs takes it, such as `verify <folder>`. */
  usage: string;
  summary: string;
  options(parser: Argv): Argv;
  /** Anything that it throws is shown as one line, with its `hint` if it has one, and exits with 2. */
  run(args: ArgumentsCamelCase): Promise<ExitCode>;
}

/** Commands by name. Each loads only when it is used. */
export type Commands = Record<string, () => Promise<{ command: Command }>>;

/** Ties the type of `run`'s arguments to the options declared. */
export function defineCommand<Options>(command: {
  usage: string;
  summary: string;
  options(parser: Argv): Argv<Options>;
  run(args: ArgumentsCamelCase<Options>): Promise<ExitCode>;
}): Command {
  // Sound because yargs hands `run` exactly what `options` declared.
  return command as unknown as Command;
}

/** The job could not be done. */
export class UsageError extends Error {
  constructor(
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }
}
