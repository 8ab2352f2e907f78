import { defineComponent, h, nextTick, onMounted, onUnmounted, ref, shallowRef, type VNode } from "vue";
import type { FileEditor } from "./editor.ts";
import type { Files, Result, Row } from "./run.ts";
import type { Runner } from "./runner.ts";

const PAUSE_MS = 400;

/** Files that can be edited, and what running them gives. Until its code has loaded, it shows the page's own blocks. */
export const Example = defineComponent(
  (props: { files: string }, { slots }) => {
    const files: Files = JSON.parse(decodeURIComponent(props.files));
    const root = ref<HTMLElement>();
    const runner = shallowRef<Runner>();
    const result = shallowRef<Result>();
    const isRunning = ref(false);
    let editors: FileEditor[] = [];
    let pause: ReturnType<typeof setTimeout> | undefined;

    function start(): void {
      clearTimeout(pause);
      isRunning.value = true;
      runner.value?.start(editors.map(({ name, text }) => [name, text]));
    }

    function startSoon(): void {
      clearTimeout(pause);
      pause = setTimeout(start, PAUSE_MS);
    }

    function show(ended: Result): void {
      [result.value, isRunning.value] = [ended, false];
      for (const editor of editors) editor.underline(ended.findings);
    }

    onMounted(async () => {
      const [{ FileEditor }, { Runner }] = await Promise.all([import("./editor.ts"), import("./runner.ts")]);
      runner.value = new Runner(show);
      await nextTick();
      const places = root.value?.querySelectorAll(".example-text") ?? [];
      editors = files.flatMap(([name, text], i) => (places[i] ? new FileEditor(places[i], name, text, startSoon) : []));
      if (editors.length > 0) start();
    });

    onUnmounted(() => {
      clearTimeout(pause);
      runner.value?.close();
      for (const editor of editors) editor.close();
    });

    const toggle = (): void => (isRunning.value ? runner.value?.stop("you stopped it") : start());

    const live = (): VNode =>
      h("div", { ref: root, class: "example" }, [
        ...files.flatMap(([name]) => [h("div", { class: "example-name" }, name), h("div", { class: "example-text" })]),
        h("div", { class: "example-bar" }, [
          h("button", { type: "button", onClick: toggle }, isRunning.value ? "Stop" : "Run"),
          "Edit any file above. It runs in your browser.",
        ]),
        h("div", { class: "example-result", role: "status" }, result.value && toNodes(result.value)),
      ]);

    // The page's own blocks are hidden, not removed: VitePress ships them without what Vue needs to remove them.
    return () => h("div", [h("div", { hidden: Boolean(runner.value) }, slots.default?.()), runner.value && live()]);
  },
  { props: ["files"] },
);

function toNodes({ findings, decisions, rows }: Result): VNode[] {
  return [
    ...findings.map(({ severity, rendered }) => h("pre", { class: severity === "error" ? "bad" : "note" }, rendered)),
    ...decisions.flatMap((decision) => [
      ...decision.rows.map(toRow),
      h("details", [h("summary", "The record"), h("pre", decision.record)]),
      h("details", [h("summary", "Its signed entry in the ledger"), h("pre", decision.entry)]),
    ]),
    ...rows.map(toRow),
  ];
}

function toRow([word, tone, text]: Row): VNode {
  return h("div", { class: "example-row" }, [h("b", { class: tone }, word), h("span", text)]);
}
