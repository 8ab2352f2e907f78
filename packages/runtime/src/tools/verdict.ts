/** What `judge_call` returns. */
export type Verdict =
  { action: "ALLOW" } | { action: "APPROVED"; by: string } | { action: "HOLD" | "DENY"; why: string[] };

/** Who approved, by an approver's answer: `true`, or `{ by: name }`. Anything else is no, since "no" is a string too. */
export function approverIn(answer: unknown): string | null {
  if (answer === true) return "the approver";
  if (typeof answer !== "object" || answer === null || !("by" in answer) || Object.keys(answer).join() !== "by")
    return null;
  return typeof answer.by === "string" && answer.by.trim() !== "" ? answer.by : null;
}
