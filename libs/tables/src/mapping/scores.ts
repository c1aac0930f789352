import { isRecord, type RecordedScore, recordedScoresSchema } from "@scorecast/core";
import { parseEmbedded } from "../formats/parse-json.ts";
import { toJson } from "../written.ts";

/** A list of scores as the API takes it, or an object by metric, as in `{"short": true}`. */
export function scoresOf(value: unknown): RecordedScore[] | undefined {
  const given = toJson(value);
  const list = isRecord(given)
    ? Object.entries(given).flatMap(([metric, score]) => {
        if (score === null) return [];
        const part = typeof score === "boolean" ? "pass" : "value";
        return { ...(isRecord(score) ? score : { [part]: score }), metric };
      })
    : given;
  return recordedScoresSchema.safeParse(list).data;
}

/** Only this form is guessed. Other tools keep an earlier run's results in an object of that name. */
export function isScoreList(value: unknown): boolean {
  const list = parseEmbedded(value);
  return Array.isArray(list) && Boolean(scoresOf(list)?.length);
}
