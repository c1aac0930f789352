import type { HarnessSpec, Json, JsonObject, ModelSpec } from "@scorecast/core";
import { type ConfigFiles, isCode, isFileRef, listOf, recordOf } from "./config-files.ts";
import type { GradingContext } from "./graders.ts";
import { answerPathOf, harnessMaker, isHttp } from "./harnesses.ts";
import { uniqueIds } from "./ids.ts";
import { modelOf, type Provider, providerOf, type Settings } from "./models.ts";
import { modelPrompt, type Prompt } from "./prompts.ts";
import type { HarnessTemplates } from "./templates.ts";
import type { Test } from "./tests.ts";

/** The models and harnesses that a config's providers become. */
export class Providers implements GradingContext {
  readonly models: ModelSpec[] = [];
  readonly harnesses: HarnessSpec[] = [];
  /** Where the config names each model and harness, by its path in the eval file. */
  readonly origins = new Map<string, string>();
  readonly parsed: GradingContext["parsed"] = [];
  readonly render;
  hasTools = false;
  private readonly modelId = uniqueIds();
  private readonly harnessId = uniqueIds();
  private readonly graderModels = new Map<string, string>();

  constructor(
    readonly files: ConfigFiles,
    private readonly settings: Settings,
  ) {
    this.render = settings.render;
  }

  /** Adds a harness for each provider and prompt. */
  async read(config: JsonObject, prompts: Prompt[], tests: Test[], templates: HarnessTemplates) {
    const { files, render } = this;
    const key = config.targets ? "targets" : "providers";
    const entries = listOf(config[key]);
    if (entries.length === 0) files.issues.push({ path: key, message: "Add a provider." });
    for (const [index, entry] of entries.entries()) {
      const at = `${key}[${index}]`;
      await files.attempt(at, async () => {
        const written = isFileRef(entry) && !isCode(entry) ? await files.data(entry) : entry;
        for (const provider of listOf(written).map(providerOf)) {
          const label = provider.label ?? (/^(https?|exec):/.exec(provider.id)?.[1] || provider.id);
          const make =
            (await this.modelHarness(provider, label, at, templates)) ??
            harnessMaker(provider, { tests, templates, files, render });
          if (isHttp(provider) && !answerPathOf(provider)) this.parsed.push(null);
          for (const [number, prompt] of tests.length > 0 ? prompts.entries() : []) {
            const suffix = prompts.length > 1 ? `.${prompt.label ?? `prompt-${number + 1}`}` : "";
            const id = this.harnessId(label.slice(0, 50) + suffix, "provider");
            this.origins.set(`harnesses[${this.harnesses.length}]`, at);
            const place = isHttp(provider) ? at : prompt.at;
            this.harnesses.push(...(await files.attempt(place, () => [{ id, ...make(prompt) }])));
          }
        }
        return [];
      });
    }
  }

  modelFor(use: "text" | "embedding", written: Json | undefined): string | undefined {
    const usual = this.usual(use);
    if (written === undefined && use === "text")
      this.files.warn(
        "defaultTest",
        `No provider is named for "llm-rubric", so ${usual} judges. To choose, set defaultTest.options.provider.`,
      );
    const key = JSON.stringify(written ?? usual);
    if (this.graderModels.has(key)) return this.graderModels.get(key);
    const provider = providerOf(written ?? usual);
    const model = modelOf(provider, this.settings);
    if (!model) return undefined;
    // A verdict has a form of its own.
    delete model.params?.response_format;
    const id = this.addModel(`grader-${model.model}`, model, "defaultTest");
    this.graderModels.set(key, id);
    return id;
  }

  private usual(use: "text" | "embedding"): string {
    if (use === "embedding") return "openai:embedding:text-embedding-3-large";
    const { OPENAI_API_KEY, ANTHROPIC_API_KEY } = this.settings.env;
    return ANTHROPIC_API_KEY && !OPENAI_API_KEY
      ? "anthropic:claude-sonnet-4-5"
      : "openai:gpt-5.4-mini";
  }

  private addModel(label: string, model: Omit<ModelSpec, "id">, at: string): string {
    const id = this.modelId(label, "model");
    this.origins.set(`models[${this.models.length}]`, at);
    this.models.push({ id, ...model });
    return id;
  }

  private async modelHarness(given: Provider, label: string, at: string, all: HarnessTemplates) {
    const config = { ...given.config };
    for (const key of ["tools", "response_format"]) {
      const value = await this.files.loaded(config[key]);
      if (value !== undefined) config[key] = value;
    }
    const spec = modelOf({ ...given, config }, this.settings);
    if (!spec) return undefined;
    const model = this.addModel(label, spec, at);
    const tools = config.tools ? listOf(config.tools).map(recordOf) : undefined;
    if (tools) this.hasTools = true;
    if (recordOf(config.response_format).type === "json_schema") this.parsed.push(spec.model);
    return (prompt: Prompt) => ({
      kind: "model" as const,
      model,
      ...modelPrompt(prompt, all),
      tools,
    });
  }
}
