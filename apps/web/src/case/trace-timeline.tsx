import { formatValue, type TraceEvent } from "@scorecast/core";
import clsx from "clsx";
import {
  CornerDownRight,
  Cpu,
  MessageSquare,
  ScrollText,
  TriangleAlert,
  Wrench,
} from "lucide-react";
import { useState } from "react";
import { countOf, formatCount, formatJson } from "../lib/format.ts";
import { Button, CodeBlock } from "../ui/index.ts";

const pageSize = 50;

function describe(event: TraceEvent) {
  switch (event.type) {
    case "message":
      return { icon: MessageSquare, title: event.role, text: event.content, prose: true };
    case "llm_call": {
      const { inputTokens, outputTokens, costUsd } = event;
      const notes = [
        inputTokens !== undefined && `${formatCount(inputTokens)} tokens in`,
        outputTokens !== undefined && `${formatCount(outputTokens)} out`,
        costUsd !== undefined && formatValue(costUsd, "USD"),
      ];
      return {
        icon: Cpu,
        title: event.model ?? "model call",
        note: notes.filter(Boolean).join(", "),
      };
    }
    case "tool_call":
      return {
        icon: Wrench,
        title: event.name,
        note: "tool call",
        text: formatJson(event.arguments),
      };
    case "tool_result":
      return {
        icon: event.isError ? TriangleAlert : CornerDownRight,
        title: event.name ?? "tool",
        note: event.isError ? "failed" : "result",
        text: event.content,
        failed: event.isError,
      };
    case "error":
      return { icon: TriangleAlert, title: "error", text: event.message, failed: true };
    case "log":
      return { icon: ScrollText, title: "log", text: event.message };
  }
}

/** `trace` is a list of trace events, which the server checked when it stored them. */
export function TraceTimeline({ trace }: { trace: unknown }) {
  const events = (Array.isArray(trace) ? trace : []) as TraceEvent[];
  const [shown, setShown] = useState(pageSize);
  const origin = Date.parse(events.find((event) => event.at)?.at ?? "");
  const longest = events.reduce((most, event) => Math.max(most, event.durationMs ?? 0), 1);
  const steps = events
    .slice(0, shown)
    .map((event, place) => ({ event, place, ...describe(event) }));
  return (
    <div>
      <ol>
        {steps.map(({ event, place, icon: Icon, title, note, text, prose, failed }) => {
          const offset = (Date.parse(event.at ?? "") - origin) / 1000;
          return (
            <li key={place} className="group/step flex gap-2.5">
              <div className="flex flex-col items-center">
                <span
                  className={clsx(
                    "grid size-6 place-items-center rounded-full",
                    failed ? "bg-fail-soft text-fail" : "bg-subtle text-muted",
                  )}
                >
                  <Icon className="size-3" />
                </span>
                <span className="w-px flex-1 bg-line group-last/step:hidden" />
              </div>
              <div className="min-w-0 flex-1 space-y-1 pb-3">
                <div className="flex h-6 items-center gap-2 whitespace-nowrap text-muted text-xs tabular-nums">
                  <span className="truncate font-medium text-ink text-sm">{title}</span>
                  <span className="flex-1 truncate">{note}</span>
                  {offset > 0 && <span>at {formatValue(offset, "SECONDS")}</span>}
                  {event.durationMs !== undefined && (
                    <>
                      <span
                        className="h-1 min-w-0.5 rounded-full bg-bar"
                        style={{ width: (64 * event.durationMs) / longest }}
                      />
                      {formatValue(event.durationMs / 1000, "SECONDS")}
                    </>
                  )}
                </div>
                {text && <CodeBlock label={title} text={text} prose={prose} className="max-h-44" />}
              </div>
            </li>
          );
        })}
      </ol>
      {events.length > shown && (
        <Button size="sm" onClick={() => setShown(shown + pageSize)}>
          Show more ({countOf(events.length - shown, "event")} left)
        </Button>
      )}
    </div>
  );
}
