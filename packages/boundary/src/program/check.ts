import { type Diagnostic, type Import, type ImportFrom, parseModule, SourceFile } from "@shio/parser";
import { resolveNames } from "../names/resolve.ts";
import { expandStars } from "../names/stars.ts";
import type { Report } from "../report.ts";
import { checkClasses } from "../rules/classes.ts";
import { checkCodes } from "../rules/codes.ts";
import { checkFields } from "../rules/fields.ts";
import { checkOversight, settlesOf } from "../rules/oversight.ts";
import { checkPlacement } from "../rules/placement.ts";
import { checkPurity } from "../rules/purity.ts";
import { checkReadings } from "../rules/readings.ts";
import { checkResults } from "../rules/results.ts";
import { checkTables } from "../rules/tables.ts";
import { checkTools } from "../rules/tools.ts";
import { checkTypes } from "../rules/types.ts";
import { walk } from "../tree/walk.ts";
import { GATE } from "./gate.ts";
import { checkImportedNames, findImport, type Surroundings } from "./imports.ts";
import type { Imported, Unit } from "./unit.ts";

export interface CheckedProgram {
  /** Each comes after those that it imports, so the entry is last. */
  readonly units: readonly Unit[];
  readonly entry: Unit;
  /** One `regulated` line in any file makes the whole program regulated. */
  readonly regulated: boolean;
  /** Every error in every file. A program with any cannot be compiled. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Parses and checks a file and all that it imports. It runs none of it. */
export function checkProgram(file: SourceFile, around: Surroundings): CheckedProgram {
  const gatherer = new Gatherer(around);
  const entry = gatherer.unit(file);
  const units = [...gatherer.units.values()];
  const regulated = units.some((unit) => unit.module.body.some((statement) => statement.kind === "Regulated"));
  const settles = settlesOf(units);
  for (const unit of units) {
    const report = gatherer.reporter(unit.file);
    checkPlacement(unit, report);
    checkReadings(unit, report);
    checkResults(unit, report);
    checkPurity(unit, report);
    checkTypes(unit, report);
    checkFields(unit, around.dictMethods, report);
    checkCodes(unit, units, regulated, report);
    checkClasses(unit, regulated, report);
    checkTables(unit, regulated, report);
    checkTools(unit, report);
    checkOversight(unit, settles, report);
  }
  return { units, entry, regulated, diagnostics: inReadingOrder(gatherer.diagnostics) };
}

export function inReadingOrder<Found extends Diagnostic>(diagnostics: readonly Found[]): Found[] {
  const byPath = (a: Found, b: Found): number => Number(a.file.path > b.file.path) - Number(a.file.path < b.file.path);
  return diagnostics.toSorted((a, b) => byPath(a, b) || a.span.start - b.span.start);
}

/** Follows imports depth first. */
class Gatherer {
  readonly units = new Map<string, Unit>();
  readonly diagnostics: Diagnostic[] = [];
  private readonly open = new Set<string>();

  constructor(private readonly around: Surroundings) {}

  unit(file: SourceFile): Unit {
    const { module, diagnostics } = parseModule(file);
    for (const diagnostic of diagnostics) this.diagnostics.push(diagnostic);
    expandStars(module, this.around.starNames, this.reporter(file));
    const names = resolveNames(module, this.around.globals, this.reporter(file));
    const unit: Unit = { file, module, names, imports: new Map(), sensitiveKinds: this.around.sensitiveKinds };
    this.open.add(file.path);
    for (const statement of module.body) {
      walk(statement, (node) => {
        if (node.kind === "Import" || node.kind === "ImportFrom") this.link(unit, node);
        if (node.kind === "Guard" || node.kind === "ToolCall") this.addGate();
      });
    }
    this.open.delete(file.path);
    this.units.set(file.path, unit);
    return unit;
  }

  /** A line that makes one mistake twice is told once. */
  reporter(file: SourceFile): Report {
    const told = new Set<string>();
    return (code, { start, end }, message, hint) => {
      const telling = `${file.locate(start).line} ${message}`;
      if (told.has(telling)) return;
      told.add(telling);
      this.diagnostics.push({ severity: "error", code, file, span: { start, end }, message, hint });
    };
  }

  /** The sources that a ledger kept hold the gate of their day. */
  private addGate(): void {
    if (!this.units.has(GATE.path)) this.unit(this.around.source(GATE.path) ?? new SourceFile(GATE.path, GATE.text));
  }

  private link(unit: Unit, statement: Import | ImportFrom): void {
    const report = this.reporter(unit.file);
    const found = findImport(statement, unit.file, this.around, report);
    if (found?.kind === "shio" && this.open.has(found.file.path)) {
      report(
        "bad-import",
        statement,
        `${found.file.path} imports itself through here`,
        "Move what both need to a third file.",
      );
      return;
    }
    if (!found) return;
    const target: Imported =
      found.kind === "shio" ? { kind: "shio", unit: this.units.get(found.file.path) ?? this.unit(found.file) } : found;
    unit.imports.set(statement, target);
    checkImportedNames(statement, target, report);
  }
}
