import { graphql, type ResultOf } from "@scorecast/client";
import { formatValue } from "@scorecast/core";
import { formatCount } from "../lib/format.ts";
import { Table, Td, Th, TimeAgo, Tr } from "../ui/index.ts";

export const ListedTrace = graphql(`
  fragment ListedTrace on StoredTrace @_unmask {
    id name service startedAt durationMs taskPreview outputPreview inputTokens outputTokens toolCalls
  }
`);

export const formatDuration = (ms: number) => formatValue(ms / 1000, "SECONDS");

const detail = "@max-4xl:hidden";

export function TraceTable(props: {
  traces: ResultOf<typeof ListedTrace>[];
  openId: string | null;
  onOpen: (id: string) => void;
  /** Left out for someone who may only read. */
  selection?: { ids: string[]; set: (ids: string[]) => void } | undefined;
}) {
  const { traces, selection } = props;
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
          <Th numeric>Started</Th>
        </tr>
      </thead>
      <tbody>
        {traces.map((trace) => {
          const title = trace.taskPreview ?? (trace.name || trace.id);
          return (
            <Tr key={trace.id} selected={trace.id === props.openId}>
              {selection && (
                <Td className="pr-0">{checkbox(`Select ${title.slice(0, 80)}`, [trace.id])}</Td>
              )}
              <Td className="w-1/3 max-w-0 @max-md:w-full">
                <button
                  type="button"
                  onClick={() => props.onOpen(trace.id)}
                  className="block w-full truncate py-1 text-left font-medium hover:text-accent"
                >
                  {title}
                </button>
              </Td>
              <Td className="w-2/5 max-w-0 truncate text-muted @max-md:hidden">
                {trace.outputPreview ?? <i>Not recorded</i>}
              </Td>
              <Td className={`${detail} max-w-40 truncate text-muted`}>{trace.service}</Td>
              <Td numeric className={detail}>
                {formatCount(trace.toolCalls)}
              </Td>
              <Td numeric className="@max-2xl:hidden">
                {formatCount(trace.inputTokens + trace.outputTokens)}
              </Td>
              <Td numeric className={detail}>
                {formatDuration(trace.durationMs)}
              </Td>
              <Td numeric className="text-muted">
                <TimeAgo at={trace.startedAt} />
              </Td>
            </Tr>
          );
        })}
      </tbody>
    </Table>
  );
}
