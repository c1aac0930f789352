import type { ScorerKind } from "../scorers/scorer-kind.ts";
import { harnessJudge } from "./kinds/harness.ts";
import { modelJudge } from "./kinds/model.ts";
import { pairwiseJudge } from "./kinds/pairwise.ts";
import { panel } from "./kinds/panel.ts";

/** The kinds of judge that the registry holds. Each `config` is a strict object. */
export const judgeKinds: readonly ScorerKind[] = [modelJudge, harnessJudge, pairwiseJudge, panel];

export const judgeKindOf = (id: unknown) => judgeKinds.find((kind) => kind.id === id);
