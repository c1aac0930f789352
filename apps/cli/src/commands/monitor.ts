import { resolve } from "node:path";
import { graphql, ProblemFields, unwrap } from "@scorecast/client";
import { formatInterval, formatValue } from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { table } from "../report/blocks.ts";
import { MonitorFigures, MonitorHead, monitorReport, stateOf } from "../report/monitor-report.ts";
import { ask, signInLink, withSession } from "../session.ts";
import { interruption } from "../terminal/interruption.ts";
import { type JsonFlag, note, print, warn } from "../terminal/output.ts";

const ranges = {
  "10m": "TEN_MINUTES",
  hour: "HOUR",
  day: "DAY",
  week: "WEEK",
  month: "MONTH",
} as const;

const Start = graphql(
  `mutation MonitorStart($ref: String!, $dir: String) {
    monitorStart(ref: $ref, dir: $dir) {
      __typename
      ... on MonitorStarted { monitor { ...MonitorHead } warnings }
      ...ProblemFields
    }
  }`,
  [MonitorHead, ProblemFields],
);

const Stop = graphql(
  `mutation MonitorStop($id: ID!) {
    monitorStop(id: $id) { __typename ...MonitorHead ...ProblemFields }
  }`,
  [MonitorHead, ProblemFields],
);

const Clear = graphql(
  `mutation MonitorClear($id: ID!) {
    monitorClear(id: $id) { __typename ... on MonitorCleared { id } ...ProblemFields }
  }`,
  [ProblemFields],
);

const List = graphql(
  `query Monitors {
    monitors { ...MonitorHead day: window(range: DAY) { figures { ...MonitorFigures } } }
  }`,
  [MonitorHead, MonitorFigures],
);

const Show = graphql(
  `query MonitorShow($id: ID!, $range: MonitorRange!, $ranged: Boolean!, $by: String!, $split: Boolean!) {
    monitor(id: $id) {
      ...MonitorHead
      totals @skip(if: $ranged) { ...MonitorFigures }
      window(range: $range) @include(if: $ranged) {
        from
        figures { ...MonitorFigures }
        groups(by: $by) @include(if: $split) { value figures { ...MonitorFigures } }
      }
      alerts {
        subject message at endedAt
        evidence { passed failed minPassRate examples { traceId reason } }
      }
    }
  }`,
  [MonitorHead, MonitorFigures],
);

const Updates = graphql(`
  subscription MonitorWatch($id: ID!, $after: String) {
    monitorUpdates(id: $id, after: $after) {
      cursor
      scored { traceId verdict scoredAt scores { metric status value pass label code reason } }
      events { kind subject message at }
    }
  }
`);

export async function start(ref: string, flags: JsonFlag & { dir?: string }): Promise<void> {
  await withSession(async (session) => {
    const answer = await session.client.request(Start, { ref, dir: resolve(flags.dir ?? ".") });
    const { monitor, warnings } = unwrap(answer.monitorStart, "MonitorStarted");
    warn([...warnings, ...(monitor.notice ? [monitor.notice] : [])]);
    print(flags, { ...monitor, warnings }, `Started with ${monitor.versions.join(", ")}.`);
    // A server that ends with this command has no page to show.
    if (!session.local || session.linkBase !== session.client.url)
      note(`Dashboard: ${await signInLink(session, `/monitors?id=${monitor.id}`)}`);
  });
}

export async function stop(id: string, flags: JsonFlag): Promise<void> {
  const monitor = unwrap((await ask(Stop, { id })).monitorStop, "Monitor");
  print(flags, monitor, `The monitor "${id}" is stopped.`);
}

export async function clear(id: string, flags: JsonFlag): Promise<void> {
  const cleared = unwrap((await ask(Clear, { id })).monitorClear, "MonitorCleared");
  print(flags, cleared, `Deleted the figures, alerts and scores of the monitor "${id}".`);
}

export async function list(flags: JsonFlag): Promise<void> {
  const { monitors } = await ask(List, {});
  const rows = monitors.map((monitor) => {
    const { seen, scored, verdicts } = monitor.day.figures;
    return [
      `${monitor.id}@${monitor.version}`,
      stateOf(monitor),
      String(seen),
      String(scored),
      formatValue(verdicts.passRate, "RATIO"),
      formatInterval(verdicts.interval, "RATIO"),
    ];
  });
  const titles = ["Monitor", "State", ">Seen in 24 h", ">Scored", ">Pass rate", ">95% interval"];
  const none = 'There are no monitors. Add one to an eval file, and run "scorecast apply".';
  print(flags, monitors, rows.length > 0 ? [table(titles, rows)] : none);
  warn(monitors.flatMap(({ id, day }) => day.figures.warnings.map((text) => `${id}: ${text}`)));
}

export async function show(
  id: string,
  flags: JsonFlag & { range?: keyof typeof ranges; by?: string },
): Promise<void> {
  const { by, range = by === undefined ? undefined : "day" } = flags;
  const { monitor } = await ask(Show, {
    id,
    range: ranges[range ?? "day"],
    ranged: range !== undefined,
    by: by ?? "",
    split: by !== undefined,
  });
  const figures = monitor?.totals ?? monitor?.window?.figures;
  if (!monitor || !figures)
    throw new UsageError(`There is no monitor "${id}". "scorecast monitor list" names them.`);
  const { totals: _, window, ...head } = monitor;
  const warnings = [...head.warnings, ...figures.warnings];
  const from = window?.from ?? null;
  const report = { ...head, ...figures, warnings, from, groups: window?.groups };
  print(flags, report, monitorReport(report, by));
}

export async function watch(id: string, flags: JsonFlag & { after?: string }): Promise<void> {
  await withSession(async ({ client }) => {
    const options = { after: flags.after, signal: interruption() };
    let first = true;
    for await (const update of client.watchMonitor(Updates, id, options)) {
      if (first) note(`Watching the monitor "${id}", until Ctrl-C.`);
      first = false;
      const { scored, events } = update;
      if (scored.length + events.length === 0) continue;
      const lines = [
        ...scored.map(({ scoredAt, verdict, traceId, scores }) => {
          const telling = scores.find(({ pass, code }) =>
            verdict === "FAIL" ? pass === false : code,
          );
          const why = verdict !== "PASS" && (telling ?? scores[0]);
          const reason = why ? [why.metric, why.reason].filter(Boolean).join(": ") : "";
          return line(
            scoredAt,
            verdict,
            `${traceId}  ${reason.replace(/\s+/g, " ").slice(0, 200)}`,
          );
        }),
        ...events.map(({ at, kind, message }) => line(at, kind, message)),
      ];
      print({}, null, flags.json ? JSON.stringify(update) : lines.join("\n"));
    }
  });
}

const line = (at: string, word: string, text: string) =>
  `${new Date(at).toTimeString().slice(0, 8)}  ${word.padEnd(9)}  ${text}`.trimEnd();
