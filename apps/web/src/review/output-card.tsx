import { Check, ChevronLeft, ChevronRight, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "../lib/format.ts";
import { useHotkeys } from "../lib/use-hotkeys.ts";
import { Button, ErrorNotice, IconButton, Kbd, TableSkeleton } from "../ui/index.ts";
import { Evidence } from "./evidence.tsx";
import { pairAnswers } from "./pair-order.ts";
import type { Sitting } from "./review.ts";
import { useLabelling } from "./use-labelling.ts";

/** One output at a time, with its answers. `children` say how far the labelling has come. */
export function OutputCard(props: {
  sitting: Sitting;
  firstOpen: number | null;
  drawn?: boolean;
  children: ReactNode;
}) {
  const { sitting, firstOpen, drawn = false } = props;
  const { scorecard, choices } = sitting;
  const labelling = useLabelling(sitting, firstOpen ?? 0, drawn);
  const { step, given, pairwise, fault, retry, label, back, skip, undo } = labelling;
  const answers = pairwise
    ? pairAnswers(step?.result.id ?? "")
    : choices.labels.map((text) => ({ text, label: text }));
  // A key that is held down would go on to outputs that nobody has read.
  const once = (act: () => void) => (event: KeyboardEvent) => event.repeat || act();
  useHotkeys({
    ...Object.fromEntries(answers.map((each, at) => [at + 1, once(() => label(each.label))])),
    j: skip,
    k: back,
    u: once(undo),
  });
  if (!step) return fault ? <ErrorNotice error={fault} retry={retry} /> : <TableSkeleton />;
  const { at, result: output } = step;
  return (
    <div className="space-y-3">
      <div className="rounded-lg border bg-surface">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b px-4 py-2">
          <h2 aria-live="polite" className="wrap-anywhere flex-1 basis-32 font-semibold">
            Case {output.caseId}
            {scorecard.plan.trials > 1 && `, trial ${output.trial}`}
          </h2>
          {firstOpen !== null && firstOpen !== at && (given !== undefined || firstOpen < at) && (
            <Button size="sm" variant="ghost" onClick={() => labelling.goTo(firstOpen)}>
              First unlabelled
            </Button>
          )}
          <div className="flex items-center gap-1 text-muted text-xs tabular-nums">
            <IconButton
              icon={Undo2}
              label="Undo"
              shortcut="u"
              disabled={!labelling.canUndo}
              onClick={undo}
            />
            <IconButton
              icon={ChevronLeft}
              label="Previous"
              shortcut="k"
              disabled={step.previous === null}
              onClick={back}
            />
            {formatCount(at + 1)} of {formatCount(scorecard.progress.total)}
            <IconButton
              icon={ChevronRight}
              label="Next"
              shortcut="j"
              disabled={step.next === null}
              onClick={skip}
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
          aria-busy={!labelling.ready}
          aria-label="Your label"
          className="sticky bottom-0 min-w-0 space-y-2 rounded-b-lg border-t bg-surface px-4 py-3"
        >
          <ErrorNotice error={fault} retry={retry} />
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
                disabled={!labelling.labellable}
                variant={value === given ? "primary" : "secondary"}
                className="min-w-24 max-w-full"
                // Nor may a held Enter, or the second half of a double click.
                onKeyDown={(event) =>
                  event.repeat && event.key === "Enter" && event.preventDefault()
                }
                onClick={({ detail }) => detail > 1 || label(value)}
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
            {given !== undefined && (
              <Button variant="ghost" onClick={labelling.withdraw}>
                Withdraw
              </Button>
            )}
            <div className="ml-auto flex items-center gap-2 text-muted text-xs tabular-nums">
              {props.children}
            </div>
          </div>
        </fieldset>
      </div>
      <p className="text-muted text-xs pointer-coarse:hidden">
        A number saves its label and moves on. <Kbd>j</Kbd> skips, <Kbd>k</Kbd> goes back to change
        one, and <Kbd>u</Kbd> undoes the last.
      </p>
    </div>
  );
}
