import type { Snapshot } from "@scorecast/core";
import { Check, ChevronLeft, ChevronRight } from "lucide-react";
import { SnapshotView } from "../case/snapshot-view.tsx";
import { TraceTimeline } from "../case/trace-timeline.tsx";
import { formatCount, formatJson } from "../lib/format.ts";
import { useHotkeys } from "../lib/use-hotkeys.ts";
import { setUrlState } from "../lib/use-url-state.ts";
import {
  Button,
  CodeBlock,
  Disclosure,
  EmptyNote,
  ErrorNotice,
  IconButton,
  Kbd,
  Notice,
  ProgressBar,
  Section,
  TableSkeleton,
} from "../ui/index.ts";
import { ownComesFirst, pairAnswers } from "./pair-order.ts";
import type { Sitting } from "./review.ts";
import { type Output, useLabelling } from "./use-labelling.ts";

export function Labeller(sitting: Sitting) {
  const { scorecard, choices } = sitting;
  const { output, place, progress, given, pairwise, labellable, ready, fault, label, goTo } =
    useLabelling(sitting);
  const total = scorecard.resultCount;
  const firstOpen = progress?.firstOpen ?? null;
  const answers = pairwise
    ? pairAnswers(output?.id ?? "")
    : choices.labels.map((text) => ({ text, label: text }));
  useHotkeys({
    ...Object.fromEntries(answers.map((answer, at) => [at + 1, () => label(answer.label)])),
    j: () => goTo(place + 1),
    k: () => goTo(place - 1),
  });
  if (total === 0) return <EmptyNote>This scorecard has no outputs yet.</EmptyNote>;
  if (!output || !progress) return fault ? <ErrorNotice error={fault} /> : <TableSkeleton />;
  return (
    <div className="space-y-3">
      {firstOpen === null && (
        <Notice
          tone="pass"
          action={
            <Button size="sm" onClick={() => setUrlState({ tab: "calibration" })}>
              See the calibration
            </Button>
          }
        >
          You have labelled every output.
        </Notice>
      )}
      <div className="rounded-lg border bg-surface">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b px-4 py-2">
          <h2 aria-live="polite" className="wrap-anywhere flex-1 basis-32 font-semibold">
            Case {output.caseId}
            {scorecard.plan.trials > 1 && `, trial ${output.trial}`}
          </h2>
          {firstOpen !== null && firstOpen !== place && given !== undefined && (
            <Button size="sm" variant="ghost" onClick={() => goTo(firstOpen)}>
              First unlabelled
            </Button>
          )}
          <div className="flex items-center gap-1 text-muted text-xs tabular-nums">
            <IconButton
              icon={ChevronLeft}
              label="Previous"
              shortcut="k"
              disabled={place === 0}
              onClick={() => goTo(place - 1)}
            />
            {formatCount(place + 1)} of {formatCount(total)}
            <IconButton
              icon={ChevronRight}
              label="Next"
              shortcut="j"
              disabled={place + 1 === total}
              onClick={() => goTo(place + 1)}
            />
          </div>
        </div>
        <Evidence
          key={output.id}
          output={output}
          standard={choices.description}
          pairwise={pairwise}
        />
        <fieldset
          aria-busy={!ready}
          aria-label="Your label"
          className="sticky bottom-0 min-w-0 space-y-2 rounded-b-lg border-t bg-surface px-4 py-3"
        >
          <ErrorNotice error={fault} />
          <p className="font-medium">
            {pairwise
              ? "Which answer is better? They are in random order."
              : choices.labels.join() === "pass,fail"
                ? "Does this output pass?"
                : "Which label fits this output?"}
          </p>
          <div className="flex flex-wrap items-center gap-2">
            {answers.map(({ text, label: value }, at) => (
              <Button
                key={text}
                aria-pressed={value === given}
                aria-keyshortcuts={at < 9 ? String(at + 1) : undefined}
                disabled={!labellable}
                variant={value === given ? "primary" : "secondary"}
                className="min-w-24 max-w-full"
                onClick={() => label(value)}
              >
                {at < 9 && (
                  <span aria-hidden className="pointer-coarse:hidden">
                    <Kbd>{at + 1}</Kbd>
                  </span>
                )}
                <span className="truncate">{text}</span>
                {value === given && <Check />}
              </Button>
            ))}
            <div className="ml-auto flex items-center gap-2 text-muted text-xs tabular-nums">
              {formatCount(progress.labelled)} labelled
              <ProgressBar
                label="Labelled"
                value={progress.labelled}
                total={total}
                className="w-24"
              />
            </div>
          </div>
        </fieldset>
      </div>
      <p className="text-muted text-xs pointer-coarse:hidden">
        A number saves its label and moves on. <Kbd>j</Kbd> skips, and <Kbd>k</Kbd> goes back to
        change one.
      </p>
    </div>
  );
}

function Evidence(props: { output: Output; standard: string | null; pairwise: boolean }) {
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
