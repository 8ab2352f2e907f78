import { encode, Fn, type Keywords, ShioObject, type Steps, Task, type Value } from "@shio/values";
import { Halt } from "../execution/signals.ts";
import { currentStrand, type Strand } from "../execution/strand.ts";
import { blocksOf } from "../oversight/settlement.ts";
import { underSignoff } from "../oversight/signoff.ts";
import { decide } from "../records/call.ts";
import { noteClassified } from "../records/classes.ts";
import type { Run } from "../records/run.ts";
import { conformArguments } from "../types/conform.ts";
import type { Slot } from "../types/type.ts";
import { Frame } from "./frame.ts";

/** An agent, as the compiler writes it. */
interface AgentDefinition {
  name: string;
  signature: string;
  checks: readonly string[];
  parameters: readonly Slot[];
  /** It declares a `signoff`, so neither it nor any agent that it calls may act. */
  signsOff?: boolean;
  /** The data classes that a run can meet, and those of them that a model may be asked for. */
  classes: { all: readonly string[]; read: readonly string[] };
  body(frame: Frame, ...inputs: Value[]): Steps;
}

type Given = readonly (Value | undefined)[];

export class Agent extends ShioObject {
  private readonly places: ReadonlyMap<string, number>;
  private readonly binder: Fn;

  constructor(readonly definition: AgentDefinition) {
    super();
    this.places = new Map(definition.checks.map((name, place) => [name, place]));
    const { session, run } = currentStrand();
    if (!run) session.agents?.set(definition.name, this);
    this.binder = new Fn(
      definition.name,
      definition.signature,
      (...given: Value[]) => new Task(this.call(given)),
      true,
    );
  }

  get typeName(): string {
    return "agent";
  }

  override get suspends(): boolean {
    return true;
  }

  override repr(): string {
    return `<agent ${this.definition.name}>`;
  }

  override invoke(args: Value[], keywords: Keywords | undefined): Value | Task {
    return this.binder.invoke(args, keywords);
  }

  /** A top-level call. Inputs that do not fit are refused before any run begins. */
  decide(strand: Strand, given: Given): Steps<{ outcome: Value; run: Run }> {
    const inputs = this.toInputs(given);
    return decide(strand, this, inputs, () => this.perform(strand, this.definition.name, inputs));
  }

  /** The steps of a top-level call, to be started once its run exists. */
  topLevel(strand: Strand, given: Given): () => Steps {
    const inputs = this.toInputs(given);
    return () => this.perform(strand, this.definition.name, inputs);
  }

  private *call(given: Given): Steps {
    const strand = currentStrand();
    const { name } = this.definition;
    if (strand.claim)
      strand.halt(Halt.of("BoundaryError", `'${strand.claim.site.name}' tried to call the agent '${name}'`));
    if (!strand.run) return (yield* this.decide(strand, given)).outcome;
    if (!strand.run.settles && blocksOf(strand.session, this).length > 0) {
      strand.halt(
        Halt.of("BoundaryError", `'${strand.run.agent}' has no settle of its own, so it cannot call '${name}'`),
      );
    }
    const { spans } = strand.run;
    const steps = this.perform(strand, strand.run.pathOf(strand.agent, name), this.toInputs(given));
    return yield* spans ? spans.around(name, steps) : steps;
  }

  private toInputs(given: Given): Value[] {
    return conformArguments(this.definition.parameters, given);
  }

  private *perform(strand: Strand, path: string, inputs: Value[]): Steps {
    const { agent, frame: caller, inRule, outages } = strand;
    if (strand.run?.log) this.logInputs(strand, inputs);
    strand.agent = path;
    strand.inRule = false;
    try {
      const frame = new Frame(strand, this.places, caller);
      strand.frame = frame;
      const steps = this.definition.body(frame, ...inputs);
      const outcome = yield* this.definition.signsOff && strand.run
        ? underSignoff(strand, strand.run, frame.signoffs, steps)
        : steps;
      const refusal = frame.refusalToReturn();
      return refusal ? strand.halt(refusal) : outcome;
    } finally {
      if (strand.outages > outages) caller?.noteOutageIn(this.definition.name);
      strand.frame = caller;
      strand.agent = agent;
      strand.inRule = inRule;
    }
  }

  /** A nested agent's inputs follow from the run, so only their classes are noted. */
  private logInputs(strand: Strand, inputs: readonly Value[]): void {
    const log = strand.agent === "" ? strand.run?.log : null;
    for (const [index, parameter] of this.definition.parameters.entries()) {
      const input = inputs[index] ?? null;
      if (log) log.inputs[parameter.name] = strand.counted(encode(input, true));
      noteClassified(strand, parameter, input, log?.inputs ?? null, [parameter.name]);
    }
  }
}
