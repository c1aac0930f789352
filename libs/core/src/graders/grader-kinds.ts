import { z } from "zod";
import { inlineJudge } from "../judging/kinds/inline.ts";
import type { ScorerKind } from "../scorers/scorer-kind.ts";
import { answerMatch } from "./kinds/answer-match.ts";
import { command } from "./kinds/command.ts";
import { cost } from "./kinds/cost.ts";
import { domContains } from "./kinds/dom-contains.ts";
import { jsonMatch } from "./kinds/json-match.ts";
import { jsonSchemaGrader } from "./kinds/json-schema.ts";
import { latency } from "./kinds/latency.ts";
import { recorded } from "./kinds/recorded.ts";
import { retrieval } from "./kinds/retrieval.ts";
import { script } from "./kinds/script.ts";
import { scriptScore } from "./kinds/script-score.ts";
import { similarity } from "./kinds/similarity.ts";
import { steps } from "./kinds/steps.ts";
import { sweBench } from "./kinds/swe-bench.ts";
import { testsPass } from "./kinds/tests-pass.ts";
import { textMetric } from "./kinds/text-metric.ts";
import { toolCalls } from "./kinds/tool-calls.ts";
import { unsupported } from "./kinds/unsupported.ts";
import { urlMatches } from "./kinds/url-matches.ts";

export const graderKinds: readonly ScorerKind[] = [
  answerMatch,
  testsPass,
  sweBench,
  command,
  scriptScore,
  script,
  textMetric,
  jsonMatch,
  similarity,
  jsonSchemaGrader,
  toolCalls,
  retrieval,
  domContains,
  urlMatches,
  steps,
  cost,
  latency,
  recorded,
  inlineJudge,
  unsupported,
];

export function graderConfigJsonSchema({ config }: ScorerKind): unknown {
  return z.toJSONSchema(config, { io: "input", unrepresentable: "any" });
}
