import { Fn, fail, type Keywords, List, ShioObject, type Value } from "@shio/values";
import { currentStrand, type Session } from "../execution/strand.ts";
import { conformArguments } from "../types/conform.ts";
import type { Slot } from "../types/type.ts";
import type { ToolDeclaration } from "./declaration.ts";

/** A tool, as the compiler writes it. */
interface ToolDefinition {
  name: string;
  signature: string;
  declaration: ToolDeclaration;
  parameters: readonly Slot[];
  implementation: Value;
}

const declared = new WeakMap<Session, Tool[]>();

export function toolsOf(session: Session): readonly Tool[] {
  return declared.get(session) ?? [];
}

/** What a `tool` statement binds. Only `call` can use it. */
export class Tool extends ShioObject {
  private readonly binder: Fn;

  constructor(readonly definition: ToolDefinition) {
    super();
    const { name, signature, parameters } = definition;
    this.binder = new Fn(name, signature, (...given: Value[]) => new List(conformArguments(parameters, given)));
    const { session } = currentStrand();
    declared.set(session, [...toolsOf(session), this]);
  }

  get typeName(): string {
    return "tool";
  }

  override repr(): string {
    return `<tool ${this.definition.name}>`;
  }

  override invoke(): never {
    return fail("BoundaryError", `${this.definition.name} is a tool, so write 'call' before it`);
  }

  /** Each argument by name, converted and copied, so that what the gate sees is what the tool gets. */
  bind(args: Value[], keywords: Keywords | undefined): Map<string, Value> {
    // The binder always gives a list.
    const { items } = this.binder.invoke(args, keywords) as List;
    return new Map(this.definition.parameters.map(({ name }, index) => [name, items[index] ?? null]));
  }
}
