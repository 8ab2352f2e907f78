import type { Network } from "../model.ts";

export const nodeNetwork: Network = {
  fetch: (url, init) => fetch(url, init),
  env: (name) => process.env[name],
  after(ms, action) {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  },
  now: () => Date.now(),
  random: () => Math.random(),
};
