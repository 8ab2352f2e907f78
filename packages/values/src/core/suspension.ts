import type { Value } from "./value.ts";

/** Yielded by suspended code. Whoever drives it resumes it, with no argument, once `settled` resolves. */
export class Wait {
  constructor(readonly settled: Promise<unknown>) {}
}

/** Code that may have to wait for the host. */
export type Steps<Result = Value> = Generator<Wait, Result, void>;

/** Returned in place of a value by a call that may have to wait. It is never a Shio value itself. */
export class Task {
  constructor(readonly steps: Steps) {}
}

/** Suspends until `promise` settles, then gives its value or throws its reason. */
export function* waitFor<Result>(promise: PromiseLike<Result>): Steps<Result> {
  let finish = (): Result => {
    throw new Error("resumed before the promise settled");
  };
  const succeed = (value: Result): void => {
    finish = () => value;
  };
  const fail = (reason: unknown): void => {
    finish = () => {
      throw reason;
    };
  };
  yield new Wait(Promise.resolve(promise).then(succeed, fail));
  return finish();
}
