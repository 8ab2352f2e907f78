import { type Steps, Task, type Wait } from "../core/suspension.ts";
import type { Value } from "../core/value.ts";
import { callOrSuspend } from "./call.ts";

type Caller = (callee: Value, argument: Value) => Value;

class Interruption {
  constructor(
    readonly wait: Wait,
    readonly rest: Steps,
  ) {}
}

/**
 * Runs plain recursive code whose callbacks may wait. When one does, `work` is abandoned, and once the answer is in it
 * starts again, with the answers so far replayed instead of asked for. So `work` must have no effects of its own.
 */
export function withCallbacks(work: (callBack: Caller) => Value): Value | Task {
  const answers: Value[] = [];
  const attempt = (): Value | Interruption => {
    let asked = 0;
    try {
      return work((callee, argument) => {
        if (asked === answers.length) answers.push(answerNow(callOrSuspend(callee, [argument])));
        return answers[asked++] as Value;
      });
    } catch (thrown) {
      if (thrown instanceof Interruption) return thrown;
      throw thrown;
    }
  };
  function* persist(first: Interruption): Steps {
    let outcome: Value | Interruption = first;
    for (; outcome instanceof Interruption; outcome = attempt()) {
      yield outcome.wait;
      answers.push(yield* outcome.rest);
    }
    return outcome;
  }
  const outcome = attempt();
  return outcome instanceof Interruption ? new Task(persist(outcome)) : outcome;
}

function answerNow(result: Value | Task): Value {
  if (!(result instanceof Task)) return result;
  const step = result.steps.next();
  if (!step.done) throw new Interruption(step.value, result.steps);
  return step.value;
}
