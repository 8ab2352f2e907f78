import type { Agent, Expression, Statement } from "@shio/parser";
import type { Variable } from "../names/scope.ts";
import type { Unit } from "../program/unit.ts";
import { type Node, statementsIn, walk } from "../tree/walk.ts";

/** The keys under which a dict says what was decided. */
const OUTCOME_KEYS = ["status", "action", "decision", "outcome"];

/** Names that can be read off the source; null where some name is computed. */
type Visible = string[] | null;

/** The names, such as PAY, that an agent's outcome can go by. */
export function visibleOutcomes(unit: Unit, agent: Agent): Visible {
  return new Finder(unit, agent).returnedBy(agent.body);
}

/** The names that one returned expression can go by. */
export function outcomesOf(unit: Unit, agent: Agent, returned: Expression): Visible {
  return new Finder(unit, agent).named(returned);
}

export function isSameOutcome(a: string, b: string): boolean {
  return a.trim().toLowerCase() === b.trim().toLowerCase();
}

class Finder {
  private readonly seen = new Set<Variable>();
  /** Variables that may be changed in place. */
  private readonly changed = new Set<Variable | undefined>();

  constructor(
    private readonly unit: Unit,
    agent: Agent,
  ) {
    walk(agent, (node, parent) => {
      const isRead = parent?.kind === "Return" || parent?.kind === "Dict" || parent?.kind === "Conditional";
      const reference = node.kind === "Name" ? unit.names.references.get(node) : undefined;
      if (reference && !reference.binds && !isRead) this.changed.add(reference.variable);
    });
  }

  returnedBy(body: readonly Statement[]): Visible {
    const statements = statementsIn(body);
    if (statements.some((statement) => statement.kind === "ToolCall" && statement.result === "return")) return null;
    return this.all(statements.flatMap((statement) => (statement.kind === "Return" && statement.value) || []));
  }

  named(node: Node): Visible {
    switch (node.kind) {
      case "Constant":
        return typeof node.value === "string" ? [node.value] : [];
      case "Float":
      case "Comparison":
        return [];
      case "Conditional":
        return this.all([node.whenTrue, node.whenFalse]);
      case "List":
      case "Tuple":
        return this.all(node.items);
      case "ListComprehension":
        return this.named(node.item);
      case "Dict": {
        if (node.entries.some(({ key }) => key?.kind !== "Constant")) return null;
        const isNamed = (key: Expression | null): boolean =>
          key?.kind === "Constant" && OUTCOME_KEYS.some((known) => isSameOutcome(known, String(key.value)));
        return this.all(node.entries.filter(({ key }) => isNamed(key)).map(({ value }) => value));
      }
      case "Name":
        return this.heldBy(this.unit.names.references.get(node)?.variable);
      default:
        return null;
    }
  }

  private heldBy(variable: Variable | undefined): Visible {
    if (variable?.role === "check") return [];
    if (variable?.role !== "plain" || this.changed.has(variable)) return null;
    if (this.seen.has(variable)) return [];
    this.seen.add(variable);
    return join(
      variable.bindings.map((binding) => {
        if (!("kind" in binding)) return null;
        if (binding.kind === "Rule") return this.returnedBy(binding.body);
        return binding.kind === "Assign" && binding.targets.every(({ kind }) => kind === "Name")
          ? this.named(binding.value)
          : null;
      }),
    );
  }

  private all(nodes: readonly Node[]): Visible {
    return join(nodes.map((node) => this.named(node)));
  }
}

function join(parts: readonly Visible[]): Visible {
  return parts.includes(null) ? null : [...new Set(parts.flatMap((part) => part ?? []))];
}
