import { caught, Exception, type ExceptionName, exceptions } from "@shio/values";

/** Thrown like an exception, but no `except` or `finally` sees it. It carries the exception that it becomes in the end. */
export abstract class Signal {
  constructor(readonly exception: Exception) {}
}

/** Ends the whole run. */
export class Halt extends Signal {
  static of(name: ExceptionName, message: string): Halt {
    return new Halt(exceptions[name].create(message));
  }
}

/** Code used a null reading, or a result that rests on one. That fails a check, and ends the run from a rule. */
export class NoAnswer extends Signal {
  constructor(message: string) {
    super(exceptions.Undecided.create(message));
  }
}

export function isSignal(thrown: unknown): boolean {
  return thrown instanceof Signal;
}

/** Notes where something was thrown, unless a deeper place is known. */
export function placed(thrown: unknown, file: string, line: number): Exception | Signal {
  const known = thrown instanceof Signal ? thrown : caught(thrown);
  const exception = known instanceof Exception ? known : known.exception;
  exception.place ??= { file, line };
  return known;
}

export function toException(thrown: unknown): Exception {
  return thrown instanceof Signal ? thrown.exception : caught(thrown);
}

export function describe(exception: Exception): string {
  const message = exception.str();
  return message ? `${exception.typeName}: ${message}` : exception.typeName;
}
