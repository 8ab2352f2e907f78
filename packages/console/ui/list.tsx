import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Listing } from "../src/views.ts";
import { type Loading, useAnswer } from "./api.ts";
import { Badge, Pending, when } from "./parts.tsx";

export function DecisionsPage(): JSX.Element {
  const [query, setQuery] = useState<Record<string, string>>({ q: "" });
  const loading = useAnswer<Listing>(`decisions?${new URLSearchParams(query)}`);
  const next = loading.answer?.next ?? null;
  return (
    <section>
      <input
        type="search"
        aria-label="Search"
        placeholder="Search by agent, date (2027-01-31) or id"
        onInput={(event) => setQuery({ q: event.currentTarget.value })}
      />
      <Rows loading={loading} empty="No decision matches." />
      {next !== null && (
        <button type="button" onClick={() => setQuery({ ...query, before: String(next) })}>
          Older
        </button>
      )}
    </section>
  );
}

export function QueuePage(): JSX.Element {
  return (
    <section>
      <h2>Waiting for sign-off, oldest first</h2>
      <Rows loading={useAnswer<Listing>("queue")} empty="No decision waits for sign-off." />
    </section>
  );
}

function Rows({ loading, empty }: { loading: Loading<Listing>; empty: string }): JSX.Element {
  if (!loading.answer) return <Pending loading={loading} />;
  if (loading.answer.rows.length === 0) return <p class="quiet">{empty}</p>;
  return (
    <table>
      <thead>
        <tr>
          <th>Decision</th>
          <th>When</th>
          <th>Agent</th>
          <th>Outcome</th>
          <th>State</th>
        </tr>
      </thead>
      <tbody>
        {loading.answer.rows.map(({ id, time, agent, outcome, state }) => (
          <tr key={id}>
            <td>
              <a href={`#decision/${id}`}>
                <code>{id.slice(0, 12)}</code>
              </a>
            </td>
            <td>{when(time)}</td>
            <td>{agent}</td>
            <td>{outcome}</td>
            <td>
              <Badge word={state} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
