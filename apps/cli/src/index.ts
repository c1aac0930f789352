export { evaluate } from "./evaluate/evaluate.ts";
export { EvaluationFailed } from "./evaluate/evaluation-failed.ts";
