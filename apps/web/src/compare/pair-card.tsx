import Link from "next/link";
import { useState } from "react";
import { type MetricLook, ScoreValue } from "../case/score-value.tsx";
import { cutText, formatCode } from "../lib/format.ts";
import { href } from "../lib/use-url-state.ts";
import { Badge, CodeBlock, Disclosure, Select, TextDiff, VerdictBadge } from "../ui/index.ts";
import type { Pair, Trial } from "./comparison.ts";

interface Viewing {
  metric: string | null;
  looks: readonly MetricLook[];
  view: "text" | "difference";
}

/** The trial that shows a change best: one that passed on the better side, or failed on the worse. */
function telling(trials: Trial[], metric: string | null, passed: boolean): number {
  const passOf = ({ verdict, scores }: Trial) =>
    metric === null ? verdict === "PASS" : scores.find((score) => score.metric === metric)?.pass;
  return Math.max(
    0,
    trials.findIndex((trial) => passOf(trial) === passed),
  );
}

export function PairCard({ pair, ...viewing }: Viewing & { pair: Pair }) {
  const { change, baseline, candidate } = pair;
  const [was, setWas] = useState(() => telling(baseline, viewing.metric, change === "REGRESSED"));
  const [now, setNow] = useState(() => telling(candidate, viewing.metric, change === "IMPROVED"));
  const [before, after] = [baseline[was], candidate[now]];
  if (!before || !after) return null;
  return (
    <li className="space-y-3 rounded-lg border bg-surface p-4">
      <div className="space-y-1">
        <div className="flex flex-wrap items-center gap-2">
          <h3 className="wrap-anywhere font-semibold">Case {after.caseId}</h3>
          {change && (
            <Badge tone={change === "IMPROVED" ? "pass" : "fail"}>{formatCode(change)}</Badge>
          )}
          {before.caseId !== after.caseId && (
            <span className="wrap-anywhere text-muted text-xs">
              {before.caseId} in the baseline
            </span>
          )}
        </div>
        <Passage label="task" text={after.task} />
        {before.expected !== after.expected && (
          <Passage label="Expected in the baseline" named text={before.expected ?? "nothing"} />
        )}
        {after.expected !== null && <Passage label="Expected" named text={after.expected} />}
      </div>
      <div className="grid gap-x-4 gap-y-3 @2xl:grid-cols-2">
        <Side name="Baseline" trials={baseline} shown={before} onShow={setWas} {...viewing} />
        <Side name="Candidate" trials={candidate} shown={after} onShow={setNow} {...viewing} />
      </div>
      {viewing.view === "difference" && (
        <div className="space-y-1">
          <TextDiff before={before.output ?? ""} after={after.output ?? ""} />
          <p className="text-muted text-xs">
            <del className="text-fail">Only in the baseline</del>,{" "}
            <ins className="text-pass underline-offset-3">only in the candidate</ins>
          </p>
        </div>
      )}
    </li>
  );
}

/** A short text as it is; a long one as a line that opens. */
function Passage({ label, text, named }: { label: string; text: string; named?: boolean }) {
  const name = named ? `${label}: ` : "";
  if (text.length <= (named ? 160 : 600)) {
    return (
      <p className="wrap-anywhere whitespace-pre-line">
        <span className="text-muted">{name}</span>
        {text}
      </p>
    );
  }
  return (
    <Disclosure summary={<span className="truncate text-sm">{name + text.slice(0, 400)}</span>}>
      <CodeBlock prose label={label} text={text} />
    </Disclosure>
  );
}

function Side(
  props: Viewing & { name: string; trials: Trial[]; shown: Trial; onShow: (at: number) => void },
) {
  const { name, trials, shown, metric } = props;
  const { scorecardId: id, caseId, trial, output } = shown;
  const scores = shown.scores.filter((score) =>
    metric === null ? score.metric.split(":").length < 3 : score.metric === metric,
  );
  return (
    <div className="min-w-0 space-y-2">
      <div className="flex items-center gap-2">
        <Link
          className="link font-medium text-xs"
          href={href("/scorecard", { id, case: caseId, trial })}
          prefetch={false}
        >
          {name}
        </Link>
        <VerdictBadge verdict={shown.verdict} />
        {trials.length > 1 && (
          <Select
            aria-label={`${name} trial of case ${caseId}`}
            className="ml-auto w-36"
            value={trials.indexOf(shown)}
            onChange={({ target }) => props.onShow(Number(target.value))}
          >
            {trials.map((each, place) => (
              <option key={each.id} value={place}>
                Trial {each.trial}: {each.verdict?.toLowerCase() ?? "pending"}
              </option>
            ))}
          </Select>
        )}
      </div>
      {props.view === "text" &&
        (output === null ? (
          <p className="text-muted italic">There is no output.</p>
        ) : (
          <CodeBlock prose label={`${name.toLowerCase()} output`} text={output} />
        ))}
      {scores.map((score) => (
        <p key={score.metric} className="wrap-anywhere text-xs">
          <span className="mr-1.5 font-medium">{score.metric}</span>
          <ScoreValue score={score} look={props.looks.find((m) => m.metric === score.metric)} />
          <span className="ml-1.5 text-muted">{cutText(score.reason ?? "", 600)}</span>
        </p>
      ))}
    </div>
  );
}
