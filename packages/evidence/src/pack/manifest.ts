import { type Cryptography, canonicalJson, type Key, type Signer } from "@shio/ledger";

export const MANIFEST = "manifest.json";

/** A pack's files, by their path within it. */
type PackFiles = ReadonlyMap<string, string | Uint8Array>;

export interface PackProblem {
  word: "TAMPERED" | "MISSING" | "ADDED" | "BAD SIGNATURE";
  file: string;
  message: string;
}

type Manifest = { format: 1; key: string; files: Record<string, string> };

export async function signManifest(files: PackFiles, signer: Signer, crypto: Cryptography): Promise<string> {
  const hashes = Object.fromEntries([...files].map(([name, content]) => [name, crypto.sha256(content)]));
  const manifest: Manifest = { format: 1, key: signer.key.id, files: hashes };
  return `${JSON.stringify({ ...manifest, signature: await signer.sign(messageOf(manifest, crypto)) }, null, 2)}\n`;
}

/** Every way in which a pack differs from what one of the trusted keys signed. */
export function checkPack(
  files: PackFiles,
  manifestText: string,
  keys: readonly Key[],
  crypto: Cryptography,
): PackProblem[] {
  const parsed = parseManifest(manifestText);
  if (!parsed) return [{ word: "TAMPERED", file: MANIFEST, message: "it is not a manifest" }];
  const { signature, ...manifest } = parsed;
  const key = keys.find(({ id }) => id === manifest.key);
  const problems: PackProblem[] = [];
  if (!key?.verify(messageOf(manifest, crypto), signature)) {
    problems.push({
      word: "BAD SIGNATURE",
      file: MANIFEST,
      message: key ? "it was edited" : "it is not signed by a key that you trust",
    });
  }
  for (const [file, sha256] of Object.entries(manifest.files)) {
    const content = files.get(file);
    if (content === undefined) problems.push({ word: "MISSING", file, message: "it was deleted" });
    else if (crypto.sha256(content) !== sha256) problems.push({ word: "TAMPERED", file, message: "it was edited" });
  }
  const added = [...files.keys()].filter((file) => file !== MANIFEST && !Object.hasOwn(manifest.files, file));
  return [
    ...problems,
    ...added.map((file): PackProblem => ({ word: "ADDED", file, message: "it was not in the pack" })),
  ];
}

function messageOf(manifest: Manifest, crypto: Cryptography): string {
  return `shio-evidence-v1\0${crypto.sha256(canonicalJson(manifest))}`;
}

function parseManifest(text: string): (Manifest & { signature: string }) | undefined {
  try {
    const manifest = JSON.parse(text);
    const fits =
      typeof manifest.signature === "string" &&
      /^([0-9a-f]{64}){1,2}$/.test(manifest.signature) &&
      typeof manifest.files === "object";
    return fits && manifest.files !== null ? manifest : undefined;
  } catch {
    return undefined;
  }
}
