/** Codes that are also words or usual prefixes of ids, such as ALL, TOP and PEN, are left out. */
const CURRENCIES =
  "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP GHS HKD HUF IDR ILS INR ISK JPY KES KRW KWD " +
  "LKR MXN MYR NGN NOK NPR NZD OMR PHP PKR PLN QAR RMB RON RUB SAR SEK SGD THB TRY TWD TZS UAH UGX USD VND XAF XOF " +
  "ZAR Ksh kr RM Rp Rs";

/** The letters that may stand against the front of an amount. */
export const AMOUNT_PREFIX = `(?:${[CURRENCIES, CURRENCIES.toLowerCase(), "RS Kr KSh x Qty qty QTY Net net"].join(" ").replaceAll(" ", "|")})`;

const AMOUNT = `${AMOUNT_PREFIX}?\\d+(?:[.,]\\d+)*`;
const SHORT_UNIT = `(?:\\p{Ll}\\p{L}*|\\p{Lu}|${AMOUNT_PREFIX})?`;
/** An amount or a range of them, with units: `USD100`, `10kg-20kg`, `2x500ml`, `30-day`, `9.50/hour`. */
const AMOUNTS = new RegExp(
  `^(?:${AMOUNT}(?:${SHORT_UNIT}(?:[-/]|-to-)|x)){0,2}${AMOUNT}\\p{L}*(?:-(?:\\p{Ll}+|\\p{L}{3,})|/\\p{L}+)*$`,
  "u",
);

const PART = "(?:[\\p{Cased}\\d]|(?<=\\d)[.,](?=\\d)|(?<=[\\p{Cased}\\d])(?:[-‐‑/]|_+)(?=[\\p{Cased}\\d]))";
const HEAD = new RegExp(`(?<=(#?${PART}{0,40}))`, "uy");
const TAIL = new RegExp(`${PART}{0,40}`, "uy");

/** The id, such as `S101` or `INV-0057`, that the digits from `start` to `end` are part of. */
export function codeAround(text: string, start: number, end: number): string | undefined {
  HEAD.lastIndex = start;
  TAIL.lastIndex = end;
  const [head, tail] = [HEAD.exec(text)?.[1] ?? "", TAIL.exec(text)?.[0] ?? ""];
  const shape = `${head}0${tail}`.replace(/[‐‑]/g, "-");
  return /[\p{L}_#]/u.test(shape) && !AMOUNTS.test(shape) ? head + text.slice(start, end) + tail : undefined;
}
