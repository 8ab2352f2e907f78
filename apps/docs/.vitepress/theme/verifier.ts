import { useData, withBase } from "vitepress";
import { defineComponent, h, type VNode } from "vue";

/** The verifier page shows the very file that an auditor can keep. */
export const Verifier = defineComponent(() => {
  const { page } = useData();
  const file = withBase("/shio-verifier.html");
  return () =>
    page.value.relativePath === "verify.md" &&
    h("div", { class: "verifier" }, [
      h("iframe", { title: "The verifier", height: 560, onVnodeMounted: ({ el }: VNode) => show(el, file) }),
      h("a", { href: file, download: "shio-verifier.html" }, "Download this verifier as one HTML file"),
    ]);
});

/** The frame is kept as tall as what it holds. */
function show(frame: unknown, file: string): void {
  if (!(frame instanceof HTMLIFrameElement)) return;
  frame.addEventListener("load", () => {
    const body = frame.contentDocument?.body;
    if (body) new ResizeObserver(() => frame.setAttribute("height", `${body.offsetHeight + 2}`)).observe(body);
  });
  frame.src = file;
}
