import "uplot/dist/uPlot.min.css";
import "./style.css";
import { type JSX, render } from "preact";
import { DecisionsPage, QueuePage } from "./list.tsx";
import { OverviewPage } from "./overview.tsx";
import { StoryPage } from "./story.tsx";

const TABS = { overview: "Overview", decisions: "Decisions", queue: "Sign-off queue" };

function App({ page, id }: { page: string; id: string | undefined }): JSX.Element {
  return (
    <>
      <nav>
        <strong>Shio</strong>
        {Object.entries(TABS).map(([name, label]) => (
          <a key={name} href={`#${name}`} aria-current={name === page ? "page" : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <main>
        {id ? (
          <StoryPage key={id} id={id} />
        ) : page === "decisions" ? (
          <DecisionsPage />
        ) : page === "queue" ? (
          <QueuePage />
        ) : (
          <OverviewPage />
        )}
      </main>
    </>
  );
}

function show(): void {
  const [page, id] = location.hash.slice(1).split("/");
  render(<App page={page || "overview"} id={id} />, document.body);
}

addEventListener("hashchange", show);
show();
