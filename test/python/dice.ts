/** Seeded choices. SEED in the environment tries other cases. */
export function dice(seed) {
  let state = seed + 7919 * Number(process.env.SEED ?? 0);
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (choices) => choices[below(choices.length)];
  /** Picks a form and fills each `«hole»` in it. */
  const fill = (forms, hole) => pick(forms).replace(/«(\w+)»/g, (_, name) => hole(name));
  return { below, pick, fill };
}

/** One form a line, or several with ` ¦ ` between them. */
export function forms(text) {
  return text.trim().split(/\s*\n\s*| ¦ /);
}
