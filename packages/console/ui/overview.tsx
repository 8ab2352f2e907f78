import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Overview } from "../src/views.ts";
import { useAnswer } from "./api.ts";
import { Badge, Lines, Pending } from "./parts.tsx";

type Rates = NonNullable<Overview["monitoring"]>["rates"];

const COLOURS = ["#3f6ea8", "#c2571a", "#1c7c43", "#8a4fbf", "#b3261e", "#0f8b8d"];

export function OverviewPage(): JSX.Element {
  const loading = useAnswer<Overview>("overview");
  if (!loading.answer) return <Pending loading={loading} doing="Verifying the ledger…" />;
  const { verdict, decisions, head, problems, monitoring, folder, actor } = loading.answer;
  return (
    <>
      <div class="cards">
        <section>
          <h2>Ledger</h2>
          <p class="figure">
            <Badge word={verdict} />
          </p>
          <p class="quiet">
            {verdict === "UNTRUSTED" ? "Start the console with --pubkey" : `Head ${head?.slice(0, 20)}…`}
          </p>
        </section>
        <section>
          <h2>Decisions</h2>
          <p class="figure">{decisions.toLocaleString("en")}</p>
          <p class="quiet">in {folder}</p>
        </section>
        <section>
          <h2>Waiting for sign-off</h2>
          <p class="figure">
            <a href="#queue">{monitoring?.pending.length ?? "?"}</a>
          </p>
          <p class="quiet">You sign as {actor}</p>
        </section>
      </div>
      {problems.length > 0 && (
        <section>
          <h2>Problems</h2>
          <Lines lines={problems} tone="error" />
        </section>
      )}
      {monitoring && (
        <>
          <section>
            <h2>Alerts, {monitoring.window.join(" to ")}</h2>
            {monitoring.flags.length > 0 ? (
              <Lines lines={monitoring.flags.slice(0, 50)} tone="error" />
            ) : (
              <p class="quiet">
                {monitoring.decisions > 0 ? "Nothing is flagged." : "There are no decisions in this window."}
              </p>
            )}
          </section>
          {Object.keys(monitoring.rates).length > 0 && (
            <section>
              <h2>Pass rates by week</h2>
              <Chart rates={monitoring.rates} />
            </section>
          )}
        </>
      )}
    </>
  );
}

function Chart({ rates }: { rates: Rates }): JSX.Element {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!place.current) return undefined;
    const checks = Object.entries(rates);
    const weeks = [...new Set(checks.flatMap(([, rate]) => Object.keys(rate.weeks)))].sort();
    const series = checks.map(([label, rate], index): uPlot.Series => {
      const sampleAt = (at: number | null): { passed: number; ran: number } | undefined =>
        at === null ? rate : rate.weeks[weeks[at] ?? ""];
      const value = (_: uPlot, __: number, ___: number, at: number | null): string =>
        sampleAt(at) ? `${sampleAt(at)?.passed} of ${sampleAt(at)?.ran}` : "not run";
      return { label, value, stroke: COLOURS[index % COLOURS.length], width: 2, points: { show: true } };
    });
    const chart = new uPlot(
      {
        width: place.current.clientWidth,
        height: 260,
        scales: { x: { time: false, range: [-0.5, weeks.length - 0.5] }, y: { range: [0, 105] } },
        axes: [
          { space: 70, incrs: [1, 2, 4], values: (_, ticks) => ticks.map((at) => weeks[at] ?? "") },
          { values: (_, ticks) => ticks.map((tick) => `${tick}%`) },
        ],
        series: [{ label: "Week", value: (_, at) => weeks[at] ?? "all" }, ...series],
      },
      [
        [...weeks.keys()],
        ...checks.map(([, rate]) => weeks.map((week) => (rate.weeks[week] ? 100 * rate.weeks[week].pass_rate : null))),
      ],
      place.current,
    );
    return () => chart.destroy();
  }, [rates]);
  return <div ref={place} />;
}
