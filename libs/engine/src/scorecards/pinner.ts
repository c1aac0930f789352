import {
  type ContentOf,
  formatRef,
  harnessNeedsModel,
  type JudgeSpec,
  type Pinned,
  type PinnedHarness,
  type PinnedJudge,
  type Provider,
  parseRef,
  providerSchema,
  type Ref,
  type RegistryKind,
} from "@scorecast/core";
import { defaultJudgeModel, knownRuntimes, type VersionRow } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { entryExists, requireVersion, resolveVersion } from "../registry/resolve.ts";
import { rubricNotFound } from "./inline-judge.ts";

export function pinned<K extends RegistryKind>({
  id,
  name,
  version,
  content,
}: VersionRow<K>): Pinned<K> {
  return { versionId: id, name, version, content };
}

export function runtimeNotFound(runtime: string) {
  const reason = `No worker has ever announced the runtime "${runtime}". Start one with: scorecast worker --runtime ${runtime}`;
  return { code: "RUNTIME_NOT_FOUND", reason } as const;
}

/** What a harness judge takes over from the run that it serves. */
export interface JudgeSetting {
  /** The runtime of the run that produced the outputs. */
  producedOn?: string | undefined;
  /** The model for a judging harness that names none. */
  judgeModel?: Pinned<"model"> | undefined;
}

/** Turns refs into exact versions, for one request in one workspace. */
export class Pinner {
  readonly warnings = new Set<string>();

  constructor(
    readonly engine: Engine,
    readonly workspaceId: string,
    /** What bare ids mean. */
    private readonly pins: VersionRow[] = [],
  ) {}

  async find<K extends RegistryKind>(kind: K, ref: Ref): Promise<Pinned<K> | undefined> {
    const row = await resolveVersion(this.engine.db, this.workspaceId, kind, ref, this.pins);
    return row ? pinned(row) : undefined;
  }

  require<K extends RegistryKind>(kind: K, ref: Ref, path: string): Promise<VersionRow<K>> {
    return requireVersion(this.engine.db, this.workspaceId, kind, ref, { path, pins: this.pins });
  }

  async knowsRuntime(runtime: string): Promise<boolean> {
    return runtime === "default" || (await knownRuntimes(this.engine.db)).includes(runtime);
  }

  /**
   * A Model if one has that id, else a raw model name, which may start with `<provider>:`.
   * Undefined for a Model whose version is missing: its id must not go to a provider as a name.
   */
  async model(ref: Ref, provider?: Provider): Promise<Pinned<"model"> | undefined> {
    const registered = await this.find("model", ref);
    if (registered || typeof ref !== "string") return registered;
    if (await entryExists(this.engine.db, this.workspaceId, "model", parseRef(ref).name))
      return undefined;

    const prefix = providerSchema.options.find((name) => ref.startsWith(`${name}:`));
    const model = prefix ? ref.slice(prefix.length + 1) : ref;
    const chosen = prefix ?? provider ?? (model.startsWith("claude") ? "anthropic" : "openai");
    if (!prefix && !provider) {
      this.warnings.add(
        `"${ref}" is no registered model, so it goes to ${chosen} as a model's name. Write "${chosen}:${ref}" if that is meant.`,
      );
    }
    return { versionId: null, name: model, version: null, content: { provider: chosen, model } };
  }

  async defaultJudgeModel(): Promise<Pinned<"model"> | undefined> {
    const ref = await defaultJudgeModel(this.engine.db, this.workspaceId);
    return ref ? this.model(ref) : undefined;
  }

  /** Its `model` is missing from the result where it needs one and none can be found. */
  async harness(
    harness: Pinned<"harness">,
    runModel: Pinned<"model"> | undefined,
  ): Promise<PinnedHarness> {
    const { content } = harness;
    if (content.kind === "model" && content.model)
      return { ...harness, model: await this.model(content.model) };
    return { ...harness, model: runModel };
  }

  /** `selection` is a ref, with `as <id>` after it to run the judge under another id. */
  async judge(selection: string, setting: JudgeSetting): Promise<PinnedJudge> {
    const { ref, id } = parseSelection(selection);
    const entry = await this.find("judge", ref);
    if (entry)
      return { ...(await this.judgeOf(id, entry.content, setting)), ref: selection, entry };
    const reason = `There is no judge "${ref}". Register it, or correct the run's judges.`;
    return { id, ref: selection, judging: {}, unavailable: { code: "JUDGE_NOT_FOUND", reason } };
  }

  async judgeOf(
    id: string,
    spec: ContentOf<"judge"> | JudgeSpec,
    setting: JudgeSetting,
  ): Promise<PinnedJudge> {
    const { rubric, criteria, promptTemplate, passThreshold } = spec;
    const judge: PinnedJudge = {
      id,
      ref: null,
      judging: { rubric, criteria, promptTemplate, passThreshold },
    };
    const unconfigured = (reason: string) => {
      judge.unavailable ??= { code: "MODEL_NOT_CONFIGURED", reason };
    };

    if (typeof rubric === "object") {
      judge.rubric = await this.find("rubric", rubric);
      if (!judge.rubric) judge.unavailable = rubricNotFound(formatRef(rubric));
    }
    if (spec.kind === "model") {
      judge.model = await this.model(spec.model, spec.provider);
      if (!judge.model)
        unconfigured(
          `There is no model "${formatRef(spec.model)}". Register it, or correct the judge's model.`,
        );
      return judge;
    }

    const harness = await this.find("harness", spec.harness);
    judge.harness = harness && (await this.harness(harness, setting.judgeModel));
    if (!judge.harness) {
      unconfigured(
        `There is no harness "${formatRef(spec.harness)}". Register it, or correct the judge's harness.`,
      );
    } else if (lacksModel(judge.harness)) {
      unconfigured(
        `The harness "${judge.harness.name}" has no model. Correct its own, or set the run's judgeModel.`,
      );
    } else if (!usesModel(judge.harness)) {
      judge.harness.model = undefined;
    }
    judge.runtime = spec.runtime ?? setting.producedOn ?? "default";
    if (!(await this.knowsRuntime(judge.runtime)))
      judge.unavailable ??= runtimeNotFound(judge.runtime);
    return judge;
  }
}

function usesModel({ content }: PinnedHarness): boolean {
  return content.kind === "model" || harnessNeedsModel(content);
}

export function lacksModel(harness: PinnedHarness): boolean {
  return usesModel(harness) && !harness.model;
}

export function parseSelection(selection: string): { ref: string; id: string } {
  const [ref = "", keyword, alias, ...rest] = selection.trim().split(/\s+/);
  if (keyword === "as" && alias && rest.length === 0) return { ref, id: alias };
  return { ref: selection.trim(), id: parseRef(selection.trim()).name };
}
