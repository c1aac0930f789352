import Link from "next/link";
import { formatCode, formatCount, formatTime } from "../lib/format.ts";
import { inPageWords } from "../lib/page-words.ts";
import { href } from "../lib/use-url-state.ts";
import { Badge, Card, Section, TimeAgo } from "../ui/index.ts";
import type { Monitor, Window } from "./use-monitor.ts";

const rows = "divide-y overflow-hidden rounded-lg border bg-surface";

export function Failures({ monitor }: { monitor: Monitor }) {
  if (monitor.failures.length === 0)
    return <Card className="text-muted">No trace has failed.</Card>;
  return (
    <ul aria-label="Newest failures" className={rows}>
      {monitor.failures.map(({ traceId, trace, scoredAt, scores }) => {
        const why = scores.find(({ pass }) => pass === false) ?? scores[0];
        return (
          <li key={traceId}>
            <Link
              href={href("/traces", { monitor: monitor.id, verdict: "FAIL", trace: traceId })}
              prefetch={false}
              className="block px-3 py-2 -outline-offset-2 hover:bg-subtle/60"
            >
              <p className="flex justify-between gap-3">
                <span className="truncate font-medium">
                  {trace?.taskPreview ?? trace?.name ?? traceId}
                </span>
                <span className="text-muted text-xs">
                  <TimeAgo at={scoredAt} />
                </span>
              </p>
              <p className="truncate">{trace?.outputPreview}</p>
              <p className="truncate text-muted text-xs">
                <span className="mr-1.5 text-fail">{why?.code ? "error" : why?.metric}</span>
                {why?.reason}
              </p>
            </Link>
          </li>
        );
      })}
    </ul>
  );
}

const tones = {
  ALERT: "fail",
  RECOVERED: "pass",
  CHANGED: "accent",
  STARTED: "neutral",
  STOPPED: "neutral",
} as const;

export function Events({ events }: { events: Window["events"] }) {
  if (events.length === 0) return <Card className="text-muted">None in this range.</Card>;
  return (
    <ul aria-label="Events" className={rows}>
      {events.map(({ id, kind, message, at }) => (
        <li key={id} className="space-y-0.5 px-3 py-2">
          <p className="flex items-center justify-between gap-3 text-muted text-xs">
            <Badge tone={tones[kind]}>{formatCode(kind)}</Badge>
            <time dateTime={at}>{formatTime(at, "medium")}</time>
          </p>
          <p className="wrap-anywhere">{inPageWords(message)}</p>
        </li>
      ))}
    </ul>
  );
}

export function Causes({ causes }: { causes: Window["figures"]["causes"] }) {
  if (causes.length === 0) return null;
  return (
    <Section title="Skips and errors">
      <ul className={rows}>
        {causes.map(({ code, reason, metrics, count }) => (
          <li key={`${code} ${reason} ${metrics}`} className="wrap-anywhere px-3 py-2">
            <span className="font-medium">
              {formatCount(count)} × {formatCode(code)}
            </span>{" "}
            <span className="text-muted">in {metrics[0]}:</span> {inPageWords(reason)}
          </li>
        ))}
      </ul>
    </Section>
  );
}
