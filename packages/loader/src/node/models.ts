import * as models from "@shio/models";
import { nodeNetwork } from "@shio/models/node";

export function ollama(name: string, options?: models.OllamaOptions): models.Model {
  return models.ollama(nodeNetwork, name, options);
}

export function openaiCompat(model: string, baseUrl: string, options?: models.OpenaiOptions): models.Model {
  return models.openaiCompat(nodeNetwork, model, baseUrl, options);
}

export function anthropic(model: string, options?: models.AnthropicOptions): models.Model {
  return models.anthropic(nodeNetwork, model, options);
}

/** An AI SDK model can be passed to an agent as it is. This gives it options, such as a pin. */
export function fromAiSdk(model: models.AiSdkModel, options?: models.AiSdkOptions): models.Model {
  return models.fromAiSdk(nodeNetwork, model, options);
}
