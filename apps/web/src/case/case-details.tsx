import { graphql, type ResultOf } from "@scorecast/client";
import {
  type Case,
  formatValue,
  labelEndings,
  type Observation,
  type Snapshot,
} from "@scorecast/core";
import clsx from "clsx";
import { memo } from "react";
import { countOf, formatJson } from "../lib/format.ts";
import { useUrlState } from "../lib/use-url-state.ts";
import { CodeBlock, Disclosure, Facts, Section, Segmented, TextDiff } from "../ui/index.ts";
import { ChatView, TurnFields } from "./chat-view.tsx";
import { PassageList } from "./passage-list.tsx";
import { ScoreFields, ScoreList } from "./score-list.tsx";
import type { MetricLook } from "./score-value.tsx";
import { SnapshotView } from "./snapshot-view.tsx";
import { TraceTimeline } from "./trace-timeline.tsx";

export const CaseFields = graphql(
  `fragment CaseFields on CaseResult @_unmask {
    id caseId trial ordinal task expected output againstOutput settled verdict tags metadata context
    retrieved relevant: caseField(name: "relevant")
    trace snapshot durationMs costUsd reused
    labels { question label author }
    pastLabels { endedWith endedBy label { question label author } }
    turns { ...TurnFields }
    scores { ...ScoreFields }
  }`,
  [TurnFields, ScoreFields],
);
export type CaseFields = ResultOf<typeof CaseFields>;

const hasEntries = (value: unknown) => Object.keys(value ?? {}).length > 0;

const labelText = ({ question, label, author }: CaseFields["labels"][number]) =>
  `${question}: ${label} (${author})`;

export const CaseDetails = memo(function CaseDetails(props: {
  result: CaseFields;
  metrics: readonly MetricLook[];
  /** Its scorecard has. */
  ended?: boolean;
}) {
  const { result } = props;
  const { durationMs, costUsd, trace } = result;
  return (
    <>
      <Section level={3} title="Task">
        <CodeBlock prose label="task" text={result.task} className="max-h-52" />
        <Facts
          facts={[
            ["Tags", result.tags.join(", ")],
            ["Output", result.reused && "Reused from an earlier run"],
            ["Harness time", durationMs !== null && formatValue(durationMs / 1000, "SECONDS")],
            ["Harness cost", costUsd !== null && formatValue(costUsd, "USD")],
            ["Labels", result.labels.map(labelText).join(", ")],
            [
              "Earlier labels",
              result.pastLabels
                .map(
                  (past) =>
                    `${labelText(past.label)}, ${labelEndings[past.endedWith]} by ${past.endedBy}`,
                )
                .join("; "),
            ],
          ]}
        />
      </Section>
      {result.turns.length > 0 && <ChatView turns={result.turns} />}
      {(result.turns.length === 0 || result.expected !== null) && (
        <Answer expected={result.expected} output={result.output} />
      )}
      {result.againstOutput !== null && (
        <Section level={3} title="Compared with">
          <CodeBlock prose label="other output" text={result.againstOutput} />
        </Section>
      )}
      <Section
        level={3}
        title="Scores"
        description={
          !result.settled &&
          (props.ended
            ? "The run ended before this case was fully scored."
            : "More scores are to come.")
        }
      >
        {result.scores.length > 0 && <ScoreList scores={result.scores} metrics={props.metrics} />}
      </Section>
      {result.retrieved && (
        <PassageList
          context={result.context as Observation["context"]}
          retrieved={result.retrieved}
          relevant={result.relevant as Case["relevant"]}
        />
      )}
      <SnapshotView snapshot={(result.snapshot ?? {}) as Snapshot} />
      {Array.isArray(trace) && trace.length > 0 && (
        <Section
          level={3}
          title="Trace"
          actions={<span className="text-muted text-xs">{countOf(trace.length, "event")}</span>}
        >
          <TraceTimeline trace={trace} />
        </Section>
      )}
      <div>
        {result.context !== null && (
          <Disclosure summary="Context">
            <CodeBlock label="context" text={formatJson(result.context)} />
          </Disclosure>
        )}
        {hasEntries(result.metadata) && (
          <Disclosure summary="Metadata">
            <CodeBlock label="metadata" text={formatJson(result.metadata)} />
          </Disclosure>
        )}
      </div>
    </>
  );
});

const views = [
  { value: "text", label: "Text" },
  { value: "difference", label: "Difference" },
] as const;

function Answer({ expected, output }: Pick<CaseFields, "expected" | "output">) {
  const [params, setParams] = useUrlState();
  const comparable = expected !== null && output !== null;
  const view = comparable && params.get("view") === "difference" ? "difference" : "text";
  return (
    <Section
      level={3}
      title={expected === null ? "Output" : "Expected and output"}
      actions={
        comparable && (
          <Segmented
            label="View"
            options={views}
            value={view}
            onChange={(next) => setParams({ view: next === "text" ? null : next })}
          />
        )
      }
    >
      {comparable && view === "difference" ? (
        <>
          <TextDiff before={expected} after={output} />
          <p className="text-muted text-xs">
            <del className="text-fail">Only in the expected answer</del>,{" "}
            <ins className="text-pass underline-offset-3">only in the output</ins>
          </p>
        </>
      ) : (
        <div className={clsx("grid gap-x-3 gap-y-2", expected !== null && "grid-cols-[auto_1fr]")}>
          {expected !== null && (
            <>
              <span className="pt-2.5 text-muted text-xs">Expected</span>
              <CodeBlock prose label="expected" text={expected} className="max-h-52" />
              <span className="pt-2.5 text-muted text-xs">Output</span>
            </>
          )}
          {output === null ? (
            <p className="py-2 text-muted italic">There is no output for this case.</p>
          ) : (
            <CodeBlock prose label="output" text={output} />
          )}
        </div>
      )}
    </Section>
  );
}
