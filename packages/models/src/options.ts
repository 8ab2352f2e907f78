/** A model was declared wrongly. A call that fails is never an error: it is a reply with a cause. */
export class ModelError extends Error {
  override readonly name = "ModelError";

  constructor(
    readonly code: "bad-option" | "unknown-option" | "bad-address" | "bad-model",
    message: string,
  ) {
    super(message);
  }
}

export interface CommonOptions {
  /** How long one attempt may take. Default 180,000. */
  timeoutMs?: number;
  /** Further attempts after a busy server or a dropped connection. Default 2. */
  retries?: number;
  /** Calls in flight at once; the rest wait their turn. Default 16. */
  concurrency?: number;
  temperature?: number;
  maxTokens?: number;
}

/** For a provider that cannot prove which weights it serves. */
export interface HostedOptions extends CommonOptions {
  /** The dated model id that you promise is served. It is recorded, not checked. */
  pinned?: string;
  /** Whether the provider is asked to enforce the schema. Default true. */
  structured?: boolean;
}

export interface OptionRule {
  accepts(value: unknown): boolean;
  wanted: string;
}

export type OptionRules<Options> = Record<keyof Options, OptionRule>;

export function between(least: number, most: number): OptionRule {
  const accepts = (value: unknown): boolean => typeof value === "number" && value >= least && value <= most;
  return { accepts, wanted: `a number from ${least} to ${most}` };
}

export function wholeFrom(least: number, most = 2 ** 31 - 1): OptionRule {
  const accepts = (value: unknown): boolean => Number.isInteger(value) && between(least, most).accepts(value);
  return { accepts, wanted: `a whole number from ${least} to ${most}` };
}

export function matching(pattern: RegExp, wanted: string): OptionRule {
  return { accepts: (value) => typeof value === "string" && pattern.test(value), wanted };
}

export const TEXT = matching(/\S/, "text that is not empty");
export const FLAG: OptionRule = { accepts: (value) => typeof value === "boolean", wanted: "True or False" };
export const VARIABLE = matching(/^[A-Za-z_]\w*$/, "the name of an environment variable, not the key itself");

export const COMMON_RULES: OptionRules<CommonOptions> = {
  timeoutMs: { ...between(1, 86_400_000), wanted: "between a millisecond and a day" },
  retries: wholeFrom(0, 10),
  concurrency: wholeFrom(1, 10_000),
  temperature: between(0, 2),
  maxTokens: wholeFrom(1),
};

export const HOSTED_RULES: OptionRules<HostedOptions> = { pinned: TEXT, structured: FLAG, ...COMMON_RULES };

/** Returns the options that are set. Errors spell an option as a program does, and never repeat a value: it may be a key. */
export function parseOptions<Options extends object>(
  backEnd: string,
  given: Options,
  rules: OptionRules<Options>,
): Options {
  const known = new Map<string, OptionRule>(Object.entries(rules));
  const entries = Object.entries(given).filter(([, value]) => value !== undefined && value !== null);
  for (const [name, value] of entries) {
    const rule = known.get(name);
    if (!rule) {
      const names = [...known.keys()].map(spell).join(", ");
      throw new ModelError("unknown-option", `${backEnd}() has no option '${spell(name)}'; it takes ${names}`);
    }
    if (!rule.accepts(value)) throw new ModelError("bad-option", `${backEnd}(): ${spell(name)} must be ${rule.wanted}`);
  }
  // Every option is optional, so any subset of the entries is of the same type.
  return Object.fromEntries(entries) as Options;
}

export function checkModelName(backEnd: string, name: unknown): void {
  if (!TEXT.accepts(name)) throw new ModelError("bad-model", `${backEnd}() needs the model's name, as text`);
}

function spell(name: string): string {
  return name.replace(/Ms$/, "").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
