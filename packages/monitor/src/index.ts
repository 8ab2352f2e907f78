export { type Alert, DEFAULTS, percent, type Thresholds } from "./alerts.ts";
export { addDays, dateOf, weekOf } from "./calendar.ts";
export { Figures, type Period, type Seen, type Waiting } from "./figures.ts";
export { headlineOf, toMetrics, toWebhookBody } from "./formats.ts";
export { type MonitorResult, toResult } from "./result.ts";
export { survey } from "./survey.ts";
