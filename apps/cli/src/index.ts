export { EvaluationFailed, evaluate } from "./evaluate/evaluate.ts";
