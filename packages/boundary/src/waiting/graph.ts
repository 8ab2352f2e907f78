import type { Call, Expression } from "@shio/parser";
import type { Scope, Variable } from "../names/scope.ts";

/** Something that may be true of a program. Establishing it establishes all that it implies. */
export class Fact {
  established = false;
  private readonly consequences: Fact[] = [];

  implies(fact: Fact): void {
    this.consequences.push(fact);
  }

  establish(): void {
    const pending: Fact[] = [this];
    for (let fact = pending.pop(); fact; fact = pending.pop()) {
      if (fact.established) continue;
      fact.established = true;
      for (const consequence of fact.consequences) pending.push(consequence);
    }
  }
}

/** The facts about one variable or expression, as `find.ts` describes them. */
export class Cell {
  readonly holds = new Fact();
  readonly stored = new Fact();
  readonly fed = new Fact();

  constructor() {
    this.stored.implies(this.holds);
  }

  static of(parts: readonly Cell[]): Cell {
    const whole = new Cell();
    for (const part of parts) part.flowTo(whole);
    return whole;
  }

  /** This value may become `target`, or part of it. */
  flowTo(target: Cell): Cell {
    this.holds.implies(target.holds);
    target.stored.implies(this.stored);
    target.fed.implies(this.fed);
    return target;
  }

  /** This value is put into `container`, which others may also hold. */
  storeIn(container: Cell): Cell {
    this.holds.implies(container.stored);
    return this.flowTo(container);
  }
}

export class Graph {
  readonly always = new Fact();
  /** Some function stores a host object into its argument, so any argument of a call that we cannot follow may get one. */
  readonly leaks = new Fact();
  readonly raised = new Cell();
  readonly calls = new Map<Call, Fact>();
  readonly iterations = new Map<Expression, Fact>();
  private readonly cells = new Map<Variable | Scope, Cell>();
  private readonly waiting = new Map<Scope, Fact>();

  /** A scope's cell is what it returns. */
  cell(owner: Variable | Scope): Cell {
    const cell = this.cells.get(owner) ?? new Cell();
    this.cells.set(owner, cell);
    return cell;
  }

  waits(scope: Scope): Fact {
    const fact = this.waiting.get(scope) ?? new Fact();
    this.waiting.set(scope, fact);
    return fact;
  }
}
