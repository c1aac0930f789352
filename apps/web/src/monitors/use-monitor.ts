import { graphql, type ResultOf } from "@scorecast/client";
import { stepStart } from "@scorecast/core";
import { useEffect, useEffectEvent, useMemo } from "react";
import { useSubscription } from "urql";
import { useNow } from "../lib/use-now.ts";
import { useLiveQuery } from "../scorecard/use-live-query.ts";

export const ranges = {
  "10m": { api: "TEN_MINUTES", label: "10 min", words: "10 minutes" },
  hour: { api: "HOUR", label: "Hour", words: "hour" },
  day: { api: "DAY", label: "Day", words: "24 hours" },
  week: { api: "WEEK", label: "Week", words: "7 days" },
  month: { api: "MONTH", label: "Month", words: "30 days" },
} as const;
export type Range = keyof typeof ranges;

const MonitorQuery = graphql(`
  query Monitor($id: ID!) {
    monitor(id: $id) {
      id started startedAt ref version latestVersion description versions sample splitBy
      minPassRate budgetUsdPerDay spentTodayUsd warnings notice cursor
      firing { id subject message at evidence { examples { traceId reason } } }
      failures(first: 8) {
        traceId scoredAt
        trace { name taskPreview outputPreview }
        scores { metric pass code reason }
      }
    }
  }
`);

const Rated = graphql(`
  fragment Rated on MonitorFigures @_unmask {
    verdicts { pass fail undecided passRate interval { low high } }
  }
`);

const Figures = graphql(
  `fragment Figures on MonitorFigures @_unmask {
    seen sampled scored waiting coverage costUsd
    unscored { budget backlog stopped deleted }
    ...Rated
    metrics {
      metric kind unit parent measured skipped errored notApplicable passed
      mean passRate mode interval { low high }
    }
  }`,
  [Rated],
);

const WindowQuery = graphql(
  `query MonitorWindow($id: ID!, $range: MonitorRange!, $by: String!, $split: Boolean!) {
    monitor(id: $id) {
      window(range: $range) {
        from to stepSec
        figures { ...Figures warnings causes { code reason metrics count } }
        points {
          start
          figures {
            seen scored coverage costUsd
            ...Rated
            metrics { metric measured mean passRate interval { low high } }
          }
        }
        events { id kind subject message at endedAt }
        groups(by: $by, first: 60) @include(if: $split) { value figures { ...Figures } }
        lines: groups(by: $by, first: 6) @include(if: $split) {
          value
          points { start figures { ...Rated } }
        }
      }
    }
  }`,
  [Figures, Rated],
);

const Changes = graphql(
  `subscription MonitorChanges($id: ID!) { monitorUpdates(id: $id) { cursor } }`,
);

export type Monitor = NonNullable<ResultOf<typeof MonitorQuery>["monitor"]>;
export type Window = NonNullable<ResultOf<typeof WindowQuery>["monitor"]>["window"];
export type Figures = ResultOf<typeof Figures>;
export type Rated = ResultOf<typeof Rated>;

const everyMs = 400;
const fewestSteps = 18;

/** `version` changes with the monitor, and every few seconds, as a range moves on without traffic too. */
export function useMonitor(id: string) {
  const now = useNow(10_000);
  const [changes, subscribeAgain] = useSubscription({ query: Changes, variables: { id } });
  // It ends when the monitor is cleared, and a wall has nobody to reload it.
  const mend = useEffectEvent((_now: number) => changes.error && subscribeAgain());
  useEffect(() => void mend(now), [now]);
  const version = `${changes.data?.monitorUpdates.cursor} ${now}`;
  const { data, error } = useLiveQuery(MonitorQuery, { id }, version, everyMs);
  return { monitor: data?.monitor, error, version };
}

export function useWindow(id: string, range: Range, by: string | undefined, version: string) {
  const variables = { id, range: ranges[range].api, by: by ?? "", split: by !== undefined };
  const { data, error, variables: shown } = useLiveQuery(WindowQuery, variables, version, everyMs);
  // The last answer stays while the next is read, and must keep its own name until then.
  const { words } = Object.values(ranges).find(({ api }) => api === shown.range) ?? ranges[range];
  const read = data?.monitor?.window;
  const window = useMemo(() => read && sinceFirstStart(read), [read]);
  return { window, error, words, by: shown.by };
}

/** A young monitor's charts leave out most of the time before it existed. */
function sinceFirstStart(window: Window): Window {
  const born = window.events.find(({ id }) => id === "1");
  if (!born) return window;
  const first = stepStart(Date.parse(born.at), window.stepSec);
  const from = Math.min(first, Date.parse(window.to) - fewestSteps * window.stepSec * 1000);
  return { ...window, from: new Date(from).toISOString() };
}

/** The shortest range that shows all since it was started, up to a day. */
export function usualRange({ startedAt }: Monitor): Range {
  const minutes = startedAt ? (Date.now() - Date.parse(startedAt)) / 60_000 : Infinity;
  return minutes < 10 ? "10m" : minutes < 60 ? "hour" : "day";
}
