import { type Body, escapeStep, type Json, type RecordFile } from "@shio/ledger";
import { standIn } from "@shio/policy";

/** A record, opened as far as its reader could. */
export interface OpenedRecord {
  record: RecordFile;
  body: Body;
  erased: boolean;
  locked: boolean;
}

type Script = { body: Body; usesStandIns: boolean } | { obstacle: string };

/** What a replay reads. Details, arguments and prompts are only compared, or not even that. */
const NEEDED = /^\/(inputs|outcome|rules|journal|reads\/\d+\/(raw|key)|checks\/\d+\/key)/;

/** The body with a stand-in for each hashed value, or why it cannot be replayed. */
export function toScript({ record, body, erased, locked }: OpenedRecord): Script {
  if (erased) return { obstacle: "its personal data and the model's answers were erased" };
  if (locked) return { obstacle: "its vault cannot be opened: set SHIO_VAULT_KEY, or ask its owner" };
  if (body.error?.type === "InterruptedError") return { obstacle: "it was cancelled, or its host never answered" };
  const text = JSON.stringify(body);
  const usesStandIns = Object.values(body.data_policy?.handling ?? {}).includes("hashed");
  if (!text.includes('"$sealed":') && !text.includes('"$dropped":')) return { body, usesStandIns };
  let obstacle: string | undefined;
  const fill = (value: Json, pointer: string): Json => {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item, index) => fill(item, `${pointer}/${index}`));
    if (!("$sealed" in value || "$dropped" in value)) {
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, fill(item, `${pointer}/${escapeStep(key)}`)]),
      );
    }
    const hmac = record.hashed[pointer];
    if (hmac !== undefined) return standIn(hashedClass(value.classes, body), hmac);
    if (NEEDED.test(pointer)) obstacle ??= obstacleAt(value);
    return null;
  };
  // Filling keeps the shape of the body.
  const filled = fill(body, "") as Body;
  return obstacle ? { obstacle } : { body: filled, usesStandIns };
}

function obstacleAt(marker: { [key: string]: Json }): string {
  return "$dropped" in marker
    ? `the policy let no text be kept that might hold its ${marker.class}`
    : "some of its vault is gone, by retention or migration, or was not copied with it";
}

function hashedClass(classes: Json | undefined, body: Body): string {
  const names = Array.isArray(classes) ? classes.map(String) : [];
  return names.find((name) => body.data_policy?.handling[name] === "hashed") ?? names[0] ?? "";
}
