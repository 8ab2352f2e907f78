import * as values from "@shio/values";
import { Agent } from "../agents/agent.ts";
import { toModel } from "../reads/models.ts";
import { isTrue, open, peek, sealed } from "../reads/reading.ts";
import { callTool, guard, guarded } from "../tools/gate.ts";
import { Tool } from "../tools/tool.ts";
import { DeclaredType, typeValue } from "../types/type.ts";
import { isSignal, placed } from "./signals.ts";
import * as support from "./support.ts";

/** Everything that compiled code can reach. */
export const kernel: object = {
  ...values,
  ...support,
  Agent,
  callTool,
  DeclaredType,
  guard,
  guarded,
  isSignal,
  isTrue,
  open,
  peek,
  placed,
  sealed,
  Tool,
  toModel,
  typeValue,
};
