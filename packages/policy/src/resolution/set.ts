import { PolicyError } from "../error.ts";
import { isDate } from "../versions/dates.ts";
import type { Version } from "../versions/version.ts";
import { InForce, type Policies } from "./in-force.ts";

/** An instant in milliseconds, or a date such as `2027-04-01`, which each version takes in its own zone. */
export type When = number | string;

/** Every version of every policy, table and list of approvers. */
export class PolicySet implements Policies {
  /** By name, then by number. */
  readonly versions: readonly Version[];
  /** Those that some version is scoped to. */
  readonly jurisdictions: readonly string[];
  /** The answer changes only when a version takes effect, so there are few. */
  private readonly answers = new Map<string, InForce>();

  constructor(versions: readonly Version[]) {
    this.versions = versions.toSorted(
      ({ stamp: a }, { stamp: b }) => Number(a.name > b.name) - Number(a.name < b.name) || a.version - b.version,
    );
    this.jurisdictions = [...new Set(versions.flatMap(({ stamp }) => stamp.applies_to))].sort();
  }

  /** Throws unless the jurisdiction is one that a decision may be made in. */
  inForce(when: When, jurisdiction: string | null = null): InForce {
    this.checkJurisdiction(jurisdiction);
    return this.resolve(when, jurisdiction);
  }

  /** As `inForce`, for judging what was done: an unknown jurisdiction gets the versions that apply everywhere. */
  resolve(when: When, jurisdiction: string | null): InForce {
    if (typeof when === "string" ? !isDate(when) : !Number.isFinite(when)) {
      throw new PolicyError("bad_date", `'${when}' is not a date`, "Write YYYY-MM-DD, such as 2027-04-01.");
    }
    let begun = 0;
    for (const version of this.versions) if (hasBegun(version, when)) begun++;
    const key = `${typeof when} ${begun} ${this.jurisdictions.indexOf(jurisdiction ?? "")}`;
    const answer = this.answers.get(key) ?? new InForce(this.winners(when, jurisdiction), this.versions);
    this.answers.set(key, answer);
    return answer;
  }

  checkJurisdiction(jurisdiction: string | null): void {
    if (this.jurisdictions.length === 0 || this.jurisdictions.includes(jurisdiction ?? "")) return;
    const message = jurisdiction
      ? `no version applies to the jurisdiction "${jurisdiction}"`
      : "the policies differ by jurisdiction, and none was named";
    const hint = `Name one of ${this.jurisdictions.join(", ")} with --jurisdiction or SHIO_JURISDICTION.`;
    throw new PolicyError("jurisdiction", message, hint);
  }

  private winners(when: When, jurisdiction: string | null): Version[] {
    const candidates = this.versions.filter((version) => hasBegun(version, when) && applies(version, jurisdiction));
    return [...new Map(candidates.map((version) => [`${version.kind} ${version.stamp.name}`, version])).values()];
  }
}

export function hasBegun({ stamp, from }: Version, when: When): boolean {
  return typeof when === "string" ? stamp.effective <= when : from <= when;
}

function applies({ stamp }: Version, jurisdiction: string | null): boolean {
  return stamp.applies_to.length === 0 || stamp.applies_to.includes(jurisdiction ?? "");
}
