// Dates are UTC, written YYYY-MM-DD, so they compare as text.

const DAY = 86_400_000;

export function dateOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

export function addDays(date: string, days: number): string {
  return dateOf(Date.parse(date) + days * DAY);
}

export function daysBetween(earlier: number, later: number): number {
  return (later - earlier) / DAY;
}

/** The ISO week, such as `2026-W53`. A week belongs to the year of its Thursday. */
export function weekOf(date: string): string {
  const time = Date.parse(date);
  const thursday = time + (3 - ((new Date(time).getUTCDay() + 6) % 7)) * DAY;
  const year = new Date(thursday).getUTCFullYear();
  const week = 1 + Math.floor((thursday - Date.UTC(year, 0, 1)) / (7 * DAY));
  return `${year}-W${String(week).padStart(2, "0")}`;
}
