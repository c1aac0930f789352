import {
  EntryNotFound,
  formatRef,
  type Pinned,
  type PinnedHarness,
  type Provider,
  parseRef,
  protocols,
  providerSchema,
  type Ref,
  type RegistryKind,
} from "@scorecast/core";
import { defaultJudgeModel, knownRuntimes, type VersionRow } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { entryExists, requireVersion, resolveVersion } from "../registry/resolve.ts";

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

/** Turns refs into exact versions, for one request in one workspace. */
export class Pinner {
  readonly warnings = new Set<string>();
  /** Set for a dry run, which also warns of what only results could confirm. */
  forecasts = false;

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
    const maker = providerSchema.options.find((name) => {
      const { namePrefix } = protocols[name];
      return namePrefix && model.startsWith(namePrefix);
    });
    const chosen = prefix ?? provider ?? maker ?? "openai";
    if (!prefix && !provider) {
      this.warnings.add(
        `"${ref}" is no registered model, so it goes to ${chosen} as a model's name. Write "${chosen}:${ref}" if that is meant.`,
      );
    }
    return { versionId: null, name: model, version: null, content: { provider: chosen, model } };
  }

  async requireModel(ref: Ref, path: string): Promise<Pinned<"model">> {
    const model = await this.model(ref);
    if (model) return model;
    const message = `There is no model "${formatRef(ref)}". Register it, or correct the ref.`;
    throw new EntryNotFound(message, path);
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
}
