import { Fn, fail, type Keywords, ShioObject, type Value } from "@shio/values";
import { currentStrand, type Session } from "../execution/strand.ts";
import { conform } from "../types/conform.ts";
import type { Slot } from "../types/type.ts";
import type { ToolDeclaration } from "./declaration.ts";

/** A tool, as the compiler writes it. */
export interface ToolDefinition {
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
  constructor(readonly definition: ToolDefinition) {
    super();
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
    const { name, signature, parameters } = this.definition;
    const bound = new Map<string, Value>();
    const take = (...given: (Value | undefined)[]): Value => {
      for (const [index, { name, type, fallback = null }] of parameters.entries()) {
        const value = given[index] === undefined ? fallback : given[index];
        bound.set(name, value === null && parameters[index]?.fallback === null ? null : conform(type, value, name));
      }
      return null;
    };
    new Fn(name, signature, take).invoke(args, keywords);
    return bound;
  }
}
