export { type AiSdkModel, type AiSdkOptions, fromAiSdk, isAiSdkModel } from "./backends/ai-sdk.ts";
export { type AnthropicOptions, anthropic } from "./backends/anthropic.ts";
export { type OllamaOptions, ollama } from "./backends/ollama.ts";
export { type OpenaiOptions, openaiCompat } from "./backends/openai.ts";
export { withoutQuote } from "./call/rejection.ts";
export type * from "./model.ts";
export { type CommonOptions, ModelError } from "./options.ts";
export { buildPrompt, type PromptParts } from "./text/prompt.ts";
export { unwrapReply } from "./text/reply.ts";
