const OPENING_FENCE = /^(`{3,})[ \t]*(?:[a-z][\w-]*[ \t]*\r?\n|json)?/i;

/**
 * Strips one leading reasoning block, then one surrounding code fence. It never looks for JSON inside prose, which
 * may be quoted from a source: what is left must be the value and nothing else.
 */
export function unwrapReply(raw: string): string {
  return withoutFence(withoutReasoning(raw.trim()));
}

function withoutReasoning(text: string): string {
  const tag = /^<(think|thinking)>/.exec(text)?.[1];
  const closing = `</${tag}>`;
  const end = tag ? text.indexOf(closing) : -1;
  return end < 0 ? text : text.slice(end + closing.length).trimStart();
}

function withoutFence(text: string): string {
  const [opening, fence] = OPENING_FENCE.exec(text) ?? [];
  if (!opening || !fence || text.length < opening.length + fence.length || !text.endsWith(fence)) return text;
  return text.slice(opening.length, -fence.length).trim();
}
