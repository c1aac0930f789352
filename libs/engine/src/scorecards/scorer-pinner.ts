import {
  judgeModelRef,
  type Pin,
  type Pinned,
  type PinnedScorer,
  type PinTable,
  pinKey,
  pinScorer,
  type ScorerChoice,
  type ScorerRef,
  type ScorerSource,
  usesModel,
  withMembers,
} from "@scorecast/core";
import { type Pinner, runtimeNotFound } from "./pinner.ts";

/** Pins scorers of any kind. Each ref is looked up once, so it means the same to all of them. */
export class ScorerPinner {
  readonly #found: Map<string, Pin | undefined>;

  constructor(
    private readonly pinner: Pinner,
    /** The runtime of the run that produced the outputs. */
    private readonly producedOn?: string,
    settled: PinTable = {},
  ) {
    this.#found = new Map(Object.entries(settled));
  }

  /** What the refs have led to so far. */
  get table(): PinTable {
    return Object.fromEntries([...this.#found].flatMap(([key, pin]) => (pin ? [[key, pin]] : [])));
  }

  /** Unless it is set, this is the workspace's default once a scorer has asked for it. */
  get judgeModel(): Pinned<"model"> | undefined {
    return this.#found.get(pinKey(judgeModelRef)) as Pin<"model"> | undefined;
  }

  set judgeModel(model: Pinned<"model"> | undefined) {
    this.#found.set(pinKey(judgeModelRef), model && { ...model, kind: "model" });
  }

  /** A judge's content shows its further refs, so this takes a few rounds. */
  async pin(choice: ScorerChoice | ScorerSource, holder?: string): Promise<PinnedScorer> {
    const wanted = new Map<string, ScorerRef>();
    const find = (ref: ScorerRef) => {
      if (!this.#found.has(pinKey(ref))) wanted.set(pinKey(ref), ref);
      return this.#found.get(pinKey(ref));
    };
    const scorer = pinScorer(choice, { find, producedOn: this.producedOn }, holder);
    for (const [key, ref] of wanted) this.#found.set(key, await this.#lookUp(ref));
    if (wanted.size > 0) return this.pin(choice, holder);

    for (const each of withMembers(scorer)) {
      if (each.runtime !== null && !(await this.pinner.knowsRuntime(each.runtime)))
        each.unavailable ??= runtimeNotFound(each.runtime);
    }
    return scorer;
  }

  /** For a retry: what could run keeps its versions, and the rest is looked up anew. */
  async repin(earlier: PinnedScorer, holder?: string): Promise<PinnedScorer> {
    const { source, metric } = earlier;
    if (earlier.unavailable)
      return this.pin("judge" in source ? { judge: source.judge } : source, holder);
    const members = [];
    for (const member of earlier.members) members.push(await this.repin(member, metric));
    return { ...earlier, members };
  }

  async #lookUp({ kind, ref, provider }: ScorerRef): Promise<Pin | undefined> {
    const { pinner } = this;
    if (ref === null || kind === "model") {
      const model = await (ref === null ? pinner.defaultJudgeModel() : pinner.model(ref, provider));
      return model && { ...model, kind: "model" };
    }
    const pinned = await pinner.find(kind, ref);
    const pin = pinned && ({ ...pinned, kind } as Pin);
    if (pin?.kind !== "harness" || !usesModel(pin)) return pin;
    return { ...(await pinner.harness(pin, this.judgeModel)), kind: "harness" };
  }
}
