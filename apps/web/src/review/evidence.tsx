import type { Snapshot } from "@scorecast/core";
import { SnapshotView } from "../case/snapshot-view.tsx";
import { TraceTimeline } from "../case/trace-timeline.tsx";
import { formatJson } from "../lib/format.ts";
import { CodeBlock, Disclosure, EmptyNote, Section } from "../ui/index.ts";
import { ownComesFirst } from "./pair-order.ts";
import type { Output } from "./use-labelling.ts";

export function Evidence(props: { output: Output; standard: string | null; pairwise: boolean }) {
  const { output, standard, pairwise } = props;
  const { task, expected, context, trace, snapshot } = output;
  const asked = standard !== null && (
    <Section level={3} title="What the judge was asked">
      <CodeBlock prose label="rubric" text={standard} className="max-h-40" />
    </Section>
  );
  return (
    <div className="grid gap-4 p-4 @2xl:grid-cols-2">
      <div className="min-w-0 space-y-3">
        <Section level={3} title="Task">
          <CodeBlock prose label="task" text={task} className="max-h-64" />
        </Section>
        {expected !== null && (
          <Section level={3} title="Expected">
            <CodeBlock prose label="expected" text={expected} className="max-h-64" />
          </Section>
        )}
        {context !== null && (
          <Disclosure summary="Context">
            <CodeBlock label="context" text={formatJson(context)} />
          </Disclosure>
        )}
      </div>
      {pairwise ? (
        <>
          <div className="min-w-0">{asked}</div>
          <Pair output={output} />
        </>
      ) : (
        <div className="min-w-0 space-y-3">
          <Section level={3} title="Output">
            {output.output === null ? (
              <EmptyNote>There is no output to label.</EmptyNote>
            ) : (
              <CodeBlock prose label="output" text={output.output} className="max-h-96" />
            )}
          </Section>
          {asked}
          <SnapshotView snapshot={(snapshot ?? {}) as Snapshot} />
          {Array.isArray(trace) && trace.length > 0 && (
            <Disclosure summary="Trace">
              <TraceTimeline trace={trace} />
            </Disclosure>
          )}
        </div>
      )}
    </div>
  );
}

/** It shows no trace or page, which would give away whose answer is whose. */
function Pair({ output: { id, output, againstOutput } }: { output: Output }) {
  if (output === null || againstOutput === null)
    return <EmptyNote>This case has no pair of outputs to compare.</EmptyNote>;
  const [a, b] = ownComesFirst(id) ? [output, againstOutput] : [againstOutput, output];
  return Object.entries({ A: a, B: b }).map(([letter, text]) => (
    <div key={letter} className="min-w-0">
      <Section level={3} title={`Answer ${letter}`}>
        <CodeBlock prose label={`answer ${letter}`} text={text} className="max-h-96" />
      </Section>
    </div>
  ));
}
