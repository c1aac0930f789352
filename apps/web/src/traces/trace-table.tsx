import { graphql, type ResultOf } from "@scorecast/client";
import { formatValue } from "@scorecast/core";
import clsx from "clsx";
import { formatCount } from "../lib/format.ts";
import { Table, Td, Th, TimeAgo, Tr } from "../ui/index.ts";
import { ErrorBadge, ListedScoring, Scorings } from "./trace-marks.tsx";

export const ListedTrace = graphql(
  `fragment ListedTrace on StoredTrace @_unmask {
    id name service startedAt durationMs taskPreview outputPreview inputTokens outputTokens toolCalls
    error userId sessionId scorings { ...ListedScoring }
  }`,
  [ListedScoring],
);

export const formatDuration = (ms: number) => formatValue(ms / 1000, "SECONDS");

/** No call takes 0 tokens, so 0 means that the spans reported none. */
export const formatTokens = (count: number) => (count > 0 ? formatCount(count) : "–");

const detail = "@max-4xl:hidden";

export function TraceTable(props: {
  traces: ResultOf<typeof ListedTrace>[];
  /** The score to show, where a trace has it. */
  metric: string | undefined;
  openId: string | null;
  onOpen: (id: string) => void;
  /** Left out for someone who may only read. */
  selection?: { ids: string[]; set: (ids: string[]) => void } | undefined;
}) {
  const { traces, selection } = props;
  const scored = traces.some(({ scorings }) => scorings.length > 0);
  const checkbox = (label: string, ids: string[]) =>
    selection && (
      <input
        type="checkbox"
        aria-label={label}
        className="block size-3.5"
        checked={ids.every((id) => selection.ids.includes(id))}
        onChange={({ target }) => {
          const others = selection.ids.filter((id) => !ids.includes(id));
          selection.set(target.checked ? [...others, ...ids] : others);
        }}
      />
    );
  return (
    <Table label="Traces">
      <thead>
        <tr>
          {selection && (
            <Th className="w-0 pr-0">
              {checkbox(
                "Select all on this page",
                traces.map(({ id }) => id),
              )}
            </Th>
          )}
          <Th>Task</Th>
          <Th className="@max-md:hidden">Output</Th>
          {scored && <Th>Score</Th>}
          <Th className={detail}>Service</Th>
          <Th numeric className={detail}>
            Tool spans
          </Th>
          <Th numeric className="@max-2xl:hidden">
            Tokens
          </Th>
          <Th numeric className={detail}>
            Duration
          </Th>
          <Th numeric className={scored ? "@max-2xl:hidden" : undefined}>
            Started
          </Th>
        </tr>
      </thead>
      <tbody>
        {traces.map((trace) => {
          const title = trace.taskPreview ?? (trace.name || trace.id);
          return (
            <Tr
              key={trace.id}
              selected={trace.id === props.openId}
              className="cursor-pointer"
              onClick={() => props.onOpen(trace.id)}
            >
              {selection && (
                <Td className="pr-0" onClick={(event) => event.stopPropagation()}>
                  {checkbox(`Select ${title.slice(0, 80)}`, [trace.id])}
                </Td>
              )}
              <Td className="w-1/3 max-w-0 @max-md:w-full">
                <div className="flex items-center gap-2">
                  {trace.error !== null && <ErrorBadge error={trace.error} />}
                  {/* For the keyboard. Its click is the row's. */}
                  <button
                    type="button"
                    className="truncate py-1 text-left font-medium hover:text-accent"
                  >
                    {title}
                  </button>
                </div>
              </Td>
              <Td className="w-2/5 max-w-0 truncate text-muted @max-md:hidden">
                {trace.outputPreview ?? <i>{trace.error ?? "Not recorded"}</i>}
              </Td>
              {scored && (
                <Td>
                  <Scorings scorings={trace.scorings} metric={props.metric} />
                </Td>
              )}
              <Td className={`${detail} max-w-40 truncate text-muted`}>{trace.service}</Td>
              <Td numeric className={detail}>
                {formatCount(trace.toolCalls)}
              </Td>
              <Td numeric className="@max-2xl:hidden">
                {formatTokens(trace.inputTokens + trace.outputTokens)}
              </Td>
              <Td numeric className={detail}>
                {formatDuration(trace.durationMs)}
              </Td>
              <Td numeric className={clsx("text-muted", scored && "@max-2xl:hidden")}>
                <TimeAgo at={trace.startedAt} />
              </Td>
            </Tr>
          );
        })}
      </tbody>
    </Table>
  );
}
