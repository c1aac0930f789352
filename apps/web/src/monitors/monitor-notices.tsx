import { Activity, BellRing, Pause } from "lucide-react";
import Link from "next/link";
import { formatCode, formatTime } from "../lib/format.ts";
import { inPageWords } from "../lib/page-words.ts";
import { href } from "../lib/use-url-state.ts";
import { Badge, Notice } from "../ui/index.ts";
import type { Monitor, Window } from "./use-monitor.ts";

export function StateBadge(props: {
  monitor: { started: boolean; firing: { subject: string | null }[] };
}) {
  const { started, firing } = props.monitor;
  if (firing.length > 0) {
    return (
      <Badge tone="fail" icon={BellRing}>
        {firing.map(({ subject }) => formatCode(subject ?? "")).join(", ")} alert
      </Badge>
    );
  }
  return started ? (
    <Badge tone="accent" icon={Activity}>
      Watching
    </Badge>
  ) : (
    <Badge icon={Pause}>Stopped</Badge>
  );
}

/** Alerts first, then whatever bears on the figures. `brief` leaves out the examples. */
export function MonitorNotices(props: {
  monitor: Monitor;
  window: Window | undefined;
  brief?: boolean;
}) {
  const { monitor, window, brief } = props;
  const { firing, notice } = monitor;
  const warnings = [...monitor.warnings, ...(window?.figures.warnings ?? [])];
  const said = firing.map(({ message }) => message);
  return (
    <>
      {firing.map(({ id, message, at, evidence }) => (
        <Notice key={id} tone="fail" title={inPageWords(message)}>
          <p className="text-xs">Raised {formatTime(at, "medium")}</p>
          {!brief && evidence && (
            <ul aria-label="Examples" className="mt-1 space-y-0.5 text-xs">
              {evidence.examples.map(({ traceId, reason }) => (
                <li key={traceId} className="truncate">
                  <Link
                    className="link mr-2 font-mono"
                    prefetch={false}
                    href={href("/traces", { trace: traceId })}
                  >
                    {traceId.slice(0, 8)}
                  </Link>
                  {reason}
                </li>
              ))}
            </ul>
          )}
        </Notice>
      ))}
      {[...(notice && !said.includes(notice) ? [notice] : []), ...warnings].map((text) => (
        <Notice key={text} tone="warn">
          {inPageWords(text)}
        </Notice>
      ))}
    </>
  );
}
