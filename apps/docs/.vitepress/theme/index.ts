import type { Theme } from "vitepress";
import DefaultTheme from "vitepress/theme-without-fonts";
import { h } from "vue";
import { Example } from "../examples/example.ts";
import { Verifier } from "./verifier.ts";
import "./style.css";

export default {
  extends: DefaultTheme,
  Layout: () => h(DefaultTheme.Layout, null, { "doc-before": () => h(Verifier) }),
  enhanceApp: ({ app }) => void app.component("ShioExample", Example),
} satisfies Theme;
