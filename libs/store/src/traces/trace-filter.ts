import { type CaseVerdict, searchForm } from "@scorecast/core";
import { containing, storableJson, storableText } from "../db/storable.ts";

/** A trace must meet all that is given. */
export interface TraceFilter {
  search?: string | undefined;
  /** When it started: from this time on, and before `to`. */
  from?: Date | undefined;
  to?: Date | undefined;
  service?: string | undefined;
  userId?: string | undefined;
  sessionId?: string | undefined;
  error?: boolean | undefined;
  /** Without a value, any value. */
  attributes?: { key: string; value?: string | undefined }[] | undefined;
  scored?: boolean | undefined;
  /** One monitor's scoring must meet all from here on. */
  monitor?: string | undefined;
  verdict?: CaseVerdict | undefined;
  metric?: string | undefined;
  pass?: boolean | undefined;
  atLeast?: number | undefined;
  below?: number | undefined;
}

/**
 * The condition on `traces`, whose values are added to `params`. It holds only what was asked for,
 * so that the partial indexes apply.
 */
export function filterSql(filter: TraceFilter, params: unknown[]): string {
  /** The clause with its value in the place of `?`, or none without a value. */
  const given = (clause: string, value: unknown) => {
    if (value === undefined) return [];
    const place = params.push(typeof value === "string" ? storableText(value) : value);
    return [clause.replace("?", () => `$${place}`)];
  };
  const { search, error, attributes = [], scored } = filter;

  const ofScore = [
    ...given("score->>'metric' = ?", filter.metric),
    ...given("(score->>'pass')::boolean = ?", filter.pass),
    ...given("(score->>'value')::float8 >= ?", filter.atLeast),
    ...given("(score->>'value')::float8 < ?", filter.below),
  ].join(" and ");
  const ofScoring = [
    ...given("monitor = ?", filter.monitor),
    ...given("verdict = ?", filter.verdict),
    ...(ofScore && [`exists (select from jsonb_array_elements(scores) as score where ${ofScore})`]),
  ];
  const scoring = `exists (select from trace_scores where ${["workspace_id = traces.workspace_id", "trace_id = traces.id", ...ofScoring].join(" and ")})`;

  return [
    "true",
    ...given("started_at >= ?", filter.from),
    ...given("started_at < ?", filter.to),
    ...given("service = ?", filter.service),
    ...given("user_id = ?", filter.userId),
    ...given("session_id = ?", filter.sessionId),
    ...(error === undefined ? [] : [`error is ${error ? "not null" : "null"}`]),
    ...attributes.flatMap(({ key, value }) =>
      given(
        "attributes <> '{}' and attributes @> ?::jsonb",
        storableJson({ [key]: value === undefined ? [] : [value] }),
      ),
    ),
    ...(scored === false ? [`not ${scoring}`] : scored || ofScoring.length > 0 ? [scoring] : []),
    // A trace from before there were `words` has none until it is summarised again.
    ...given(
      "coalesce(words, lower(concat_ws(e'\\n', id, name, service, task, output))) like ?",
      search ? containing(searchForm(search)) : undefined,
    ),
  ].join(" and ");
}
