import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Story } from "../src/views.ts";
import { ask, useAnswer } from "./api.ts";
import { Badge, Lines, Pending, when } from "./parts.tsx";

export function StoryPage({ id }: { id: string }): JSX.Element {
  const [vault, setVault] = useState("shut");
  const [version, setVersion] = useState(0);
  const loading = useAnswer<Story>(`decision?${new URLSearchParams({ id, vault })}`, version);
  const story = loading.answer;
  if (!story) return <Pending loading={loading} />;
  return (
    <>
      <header class="title">
        <h1>
          {story.agent}: {story.outcome} <Badge word={story.state} />
        </h1>
        <button type="button" onClick={() => setVault(story.isOpen ? "shut" : "open")}>
          {story.isOpen ? "Hide" : "Show"} vault contents
        </button>
      </header>
      <section>
        <h2>1. Asked on {when(story.time)}</h2>
        <Facts facts={story.facts} />
      </section>
      <section>
        <h2>2. What the model proposed</h2>
        {story.readings.length === 0 && <p class="quiet">No model was asked.</p>}
        {story.readings.map(({ name, model, sources, value, prompt, failure }) => (
          <div key={name}>
            <Facts
              facts={[
                [name, failure ? `no usable answer (${failure})` : value],
                ["Model", model],
                ["Sources", sources || "none"],
              ]}
            />
            {story.isOpen && (
              <details>
                <summary>The prompt</summary>
                <pre>{prompt}</pre>
              </details>
            )}
          </div>
        ))}
      </section>
      <section>
        <h2>3. What the checks found</h2>
        {story.checks.length === 0 && <p class="quiet">None ran.</p>}
        <table>
          <tbody>
            {story.checks.map(({ name, verdict, detail }) => (
              <tr key={name}>
                <td>{name}</td>
                <td>
                  <Badge word={verdict} />
                </td>
                <td>{detail}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <section>
        <h2>4. What the rule decided</h2>
        <pre>{story.result}</pre>
        <Lines lines={story.reasons} />
      </section>
      {story.because.length > 0 && (
        <section>
          <h2>5. Sign-off</h2>
          <Lines lines={[...story.because.map((reason) => `Needed because ${reason}`), ...story.signoffs]} />
          {story.waitsFor.length > 0 && <Signing story={story} onSigned={() => setVersion(version + 1)} />}
        </section>
      )}
    </>
  );
}

function Facts({ facts }: { facts: [string, string][] }): JSX.Element {
  return (
    <dl>
      {facts.flatMap(([label, value]) => [<dt key={label}>{label}</dt>, <dd key={`${label} value`}>{value}</dd>])}
    </dl>
  );
}

/** Nobody approves values that they have not seen. */
function Signing({ story, onSigned }: { story: Story; onSigned(): void }): JSX.Element {
  const [chosen, setRole] = useState("");
  const [meaning, setMeaning] = useState("");
  const [error, setError] = useState("");
  const role = story.waitsFor.includes(chosen) ? chosen : story.waitsFor[0];
  const sign = (reject: boolean): Promise<void> =>
    ask("signoff", { id: story.id, role, meaning, reject }).then(onSigned, ({ message }: Error) => setError(message));
  return (
    <div class="signing">
      <select aria-label="Role" value={role} onChange={(event) => setRole(event.currentTarget.value)}>
        {story.waitsFor.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
      <input
        aria-label="Meaning"
        placeholder="What your signature means. It stays in the ledger for ever"
        onInput={(event) => setMeaning(event.currentTarget.value)}
      />
      <button type="button" class="primary" disabled={!meaning.trim() || !story.isOpen} onClick={() => sign(false)}>
        Approve
      </button>
      <button type="button" disabled={!meaning.trim()} onClick={() => sign(true)}>
        Reject
      </button>
      {!story.isOpen && (
        <p class="quiet">To approve, show the vault contents first, so that you see the real values.</p>
      )}
      {error && (
        <p role="alert" class="error">
          {error}
        </p>
      )}
    </div>
  );
}
