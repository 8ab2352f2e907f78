import { analyseFlow, type CheckedProgram } from "@shio/boundary";
import type { Body, CheckItem, ReadItem } from "@shio/ledger";
import { lastOf } from "../cases/coverage.ts";
import { isSameJson } from "../equality.ts";

/** Which checks of a program examine which reading. */
export class Examiners {
  /** From `agent.read` to `agent.check`. */
  private readonly names = new Map<string, Set<string>>();

  constructor(program: CheckedProgram) {
    const { checks, readings } = analyseFlow(program);
    for (const { unit, read } of readings) {
      const agent = unit.names.references.get(read.name)?.scope.nearest("agent")?.node;
      const examining = checks.filter(
        ({ check, examines }) => check.kind === "Check" && [...examines].some((field) => field.read === read),
      );
      const name = `${agent?.kind === "Agent" ? agent.name.id : ""}.${read.name.id}`;
      this.names.set(
        name,
        new Set([
          ...(this.names.get(name) ?? []),
          ...examining.map(({ agent: owner, check }) => `${owner?.name.id}.${check.name.id}`),
        ]),
      );
    }
  }

  /** The results that speak of one read. Where reads and checks share keys, those of other keys do not. */
  resultsFor({ checks, reads }: Body, read: ReadItem): CheckItem[] {
    const names = this.names.get(`${lastOf(read.agent)}.${read.name}`);
    const isWithin = ({ agent }: CheckItem): boolean =>
      agent === read.agent || agent.startsWith(`${read.agent}/`) || read.agent.startsWith(`${agent}/`);
    const isOthers = ({ key }: CheckItem): boolean =>
      key !== null &&
      !isSameJson(key, read.key) &&
      reads.some((other) => other.name === read.name && isSameJson(other.key, key));
    return checks.filter(
      (check) => names?.has(`${lastOf(check.agent)}.${check.name}`) && isWithin(check) && !isOthers(check),
    );
  }
}

/** A reading is right if something checked it and nothing found fault. */
export function isRight(results: readonly CheckItem[]): boolean {
  return results.some(({ passed }) => passed) && results.every(({ passed, skipped }) => passed || skipped);
}
