import { isRecord, type Json, type JsonObject, type ModelSpec } from "@scorecast/core";
import { cannot, recordOf, refuseKeys } from "./config-files.ts";
import type { Env, Render } from "./templates.ts";

export interface Provider {
  id: string;
  label: string | undefined;
  config: JsonObject;
}

export interface Settings {
  /** The environment, under the config's own `env`. */
  env: Env;
  ownEnv: Env;
  render: Render;
}

/** A provider is its id, `{id, config}`, or `{<id>: {config}}`. */
export function providerOf(written: Json): Provider {
  if (!isRecord(written)) return { id: String(written), label: undefined, config: {} };
  const [key = "", nested] = Object.entries(written)[0] ?? [];
  const own = written.id === undefined ? { ...recordOf(nested), id: key } : written;
  refuseKeys(own, ["id", "label", "config"]);
  const { id, label, config } = own as JsonObject;
  return { id: String(id), label: label ? String(label) : undefined, config: recordOf(config) };
}

/** Services that speak OpenAI's protocol, and take their key from `<NAME>_API_KEY`. */
const compatible = new Map([
  ["openrouter", "https://openrouter.ai/api/v1"],
  ["groq", "https://api.groq.com/openai/v1"],
  ["deepseek", "https://api.deepseek.com/v1"],
  ["mistral", "https://api.mistral.ai/v1"],
  ["xai", "https://api.x.ai/v1"],
  ["cerebras", "https://api.cerebras.ai/v1"],
]);

const paramKeys = [
  ...["temperature", "top_p", "top_k", "stop", "stop_sequences", "seed", "thinking"],
  ...["presence_penalty", "frequency_penalty", "max_completion_tokens", "response_format"],
  ...["reasoning_effort", "verbosity", "tool_choice", "parallel_tool_calls", "service_tier"],
];
const ownKeys = [
  ...["apiBaseUrl", "apiHost", "apiKey", "apiKeyEnvar", "apiKeyRequired", "headers", "tools"],
  ...["max_tokens", "num_predict", "passthrough", "extra_body", "showThinking"],
];

const variableOf = (text: Json | undefined) =>
  /^\{\{\s*env\.(\w+)\s*\}\}$/.exec(String(text).trim())?.[1];

/** A header from the environment becomes a secret, so that its value is never stored. */
export function headersOf(written: Json | undefined, fill: (text: string) => string) {
  const headers = Object.entries(recordOf(written)).map(([name, value]) => {
    const secret = variableOf(value);
    if (!secret && /\{\{[^}]*\benv\b/.test(String(value)))
      cannot(
        `The header "${name}" would be stored with a value from the environment in it. Put all of its value in one variable, and write "{{env.NAME}}".`,
      );
    return [name, secret ? { secret } : fill(String(value))] as const;
  });
  return headers.length > 0 ? Object.fromEntries(headers) : undefined;
}

function addressOf(service: string, config: JsonObject, { env, ownEnv, render }: Settings) {
  if (config.apiHost) return `https://${render(String(config.apiHost))}/v1`;
  if (config.apiBaseUrl) return render(String(config.apiBaseUrl));
  if (service === "anthropic") return env.ANTHROPIC_BASE_URL;
  if (service === "ollama")
    return `${(env.OLLAMA_BASE_URL ?? "http://localhost:11434").replace(/\/(v1\/?)?$/, "")}/v1`;
  if (service !== "openai") return compatible.get(service);
  if (env.OPENAI_API_HOST) return `https://${env.OPENAI_API_HOST}/v1`;
  // The environment's own OPENAI_BASE_URL is read when the model is called.
  return env.OPENAI_API_BASE_URL ?? ownEnv.OPENAI_BASE_URL;
}

function secretOf(service: string, config: JsonObject, baseUrl: string | undefined, env: Env) {
  const named = config.apiKeyEnvar ?? variableOf(config.apiKey);
  if (named) return String(named);
  const isLocal = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/.test(baseUrl ?? "");
  if (config.apiKey && !isLocal)
    cannot('A key is never stored. Put it in the environment, and name it in "apiKeyEnvar".');
  const usual = `${service.toUpperCase()}_API_KEY`;
  const mayLack = isLocal || service === "ollama" || config.apiKeyRequired === false;
  return config.apiKey || (mayLack && !env[usual]) ? undefined : usual;
}

/** Undefined if the provider is no model that Scorecast can call. */
export function modelOf({ id, config }: Provider, settings: Settings) {
  const [, service = "", mode, model] =
    /^(\w+):(?:(chat|messages|completion|embeddings?):)?(.+)$/.exec(settings.render(id)) ?? [];
  const isKnown = ["openai", "anthropic", "ollama"].includes(service) || compatible.has(service);
  const isOtherApi =
    service !== "ollama" &&
    (mode === "completion" ||
      /^(responses|assistant|image|video|realtime|moderation|transcription|agents|chatkit|codex[\w-]*|claude-(code|agent-sdk))(:|$)/.test(
        model ?? "",
      ));
  if (!model || !isKnown || isOtherApi) return undefined;
  refuseKeys(config, [...paramKeys, ...ownKeys]);
  if (config.tools && (service === "anthropic" || service === "ollama"))
    cannot('Assertions can read the calls of "tools" only in the form of OpenAI. Remove them.');

  const given = Object.entries(config).filter(([key]) => paramKeys.includes(key));
  const params = Object.fromEntries(given);
  // These models refuse a temperature. For the others, promptfoo's default is 0.
  if (service === "openai" && /^(o\d|gpt-[5-9])/.test(model)) delete params.temperature;
  else if (!mode?.startsWith("embed") && !params.thinking && usuallyAtZero(service, model))
    params.temperature ??= 0;
  Object.assign(params, config.passthrough, config.extra_body);

  const baseUrl = addressOf(service, config, settings);
  const maxTokens = Number(config.max_tokens ?? config.num_predict);
  return {
    provider: service === "anthropic" ? service : "openai",
    model,
    baseUrl,
    secret: secretOf(service, config, baseUrl, settings.env),
    headers: headersOf(config.headers, settings.render),
    params: Object.keys(params).length > 0 ? params : undefined,
    maxTokens: maxTokens > 0 ? maxTokens : undefined,
  } satisfies Omit<ModelSpec, "id">;
}

const usuallyAtZero = (service: string, model: string) =>
  service !== "ollama" && !/^claude-[a-z]+-(4-[7-9]|[5-9])\b/.test(model);
