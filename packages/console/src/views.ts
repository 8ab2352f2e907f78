// What the page is given. Every value is already plain text, which the page only ever shows as text.

import type { MonitorResult } from "@shio/monitor";

export interface Overview {
  folder: string;
  actor: string | null;
  verdict: string;
  head: string | null;
  decisions: number;
  problems: string[];
  /** Null when the chain is too damaged to add up. */
  monitoring: MonitorResult | null;
}

export interface Row {
  id: string;
  agent: string;
  time: string;
  outcome: string;
  /** Such as PENDING or SETTLED. */
  state: string;
}

export interface Listing {
  rows: Row[];
  /** Where the next page starts; null on the last. */
  next: number | null;
}

export interface Story extends Row {
  facts: [label: string, value: string][];
  isOpen: boolean;
  readings: { name: string; model: string; sources: string; value: string; prompt: string; failure: string | null }[];
  checks: { name: string; verdict: string; detail: string }[];
  result: string;
  reasons: string[];
  because: string[];
  signoffs: string[];
  waitsFor: string[];
}
