import { graphql, ProblemFields, type ResultOf, unwrap } from "@scorecast/client";
import { isPairQuestion } from "@scorecast/core";
import { useEffect, useRef, useState } from "react";
import { refresh } from "../lib/refresh.ts";
import { type Mutate, useAction } from "../lib/use-action.ts";
import { paramsNow, useUrlState } from "../lib/use-url-state.ts";
import { useLiveQuery } from "../scorecard/use-live-query.ts";
import { type Sitting, scopeOf, undoChange } from "./review.ts";

// It asks for no score and no verdict: the person must not see the judge's answer first.
const Step = graphql(`
  query OutputToLabel($id: ID!, $at: Int!, $sampleOf: String, $question: String) {
    scorecard(id: $id) {
      reviewStep(at: $at, sampleOf: $sampleOf, question: $question) {
        at previous next
        result {
          id caseId trial task expected output againstOutput context trace snapshot
          labels { question label mine }
        }
      }
    }
  }
`);
type Step = NonNullable<NonNullable<ResultOf<typeof Step>["scorecard"]>["reviewStep"]>;
export type Output = Step["result"];

const SetLabels = graphql(
  `mutation SetLabels($input: LabelsSetInput!) {
    labelsSet(input: $input) { __typename ... on LabelsStored { changeId } ...ProblemFields }
  }`,
  [ProblemFields],
);

const Withdraw = graphql(
  `mutation WithdrawLabel($input: LabelsWithdrawInput!) {
    labelsWithdraw(input: $input) { __typename ... on LabelChange { id } ...ProblemFields }
  }`,
  [ProblemFields],
);

const placeIn = (params: Pick<URLSearchParams, "get">) => {
  const at = Math.floor(Number(params.get("at")));
  return at >= 1 && at < 2 ** 31 ? at - 1 : null;
};

/**
 * Steps through a scorecard's outputs from `start`, or those `drawn` for its sample. Every key acts on the output that is on the
 * screen, whatever is still on its way.
 */
export function useLabelling(sitting: Sitting, start: number, drawn: boolean) {
  const { scorecard, choices, question } = sitting;
  const { id: scorecardId, resultCount, status } = scorecard;
  const [params, setParams] = useUrlState();
  const [first] = useState(start);
  const wanted = placeIn(params) ?? first;
  const goTo = (at: number) => setParams({ at: at + 1 });

  const sample = drawn && { sampleOf: choices.metric, question: scopeOf(sitting).question };
  const read = useLiveQuery(
    Step,
    { id: scorecardId, at: wanted, ...sample },
    `${resultCount} ${status}`,
    1,
  );
  const step = read.data?.scorecard?.reviewStep;
  const arrived = read.variables.at === wanted;
  // The address names the output that is shown, so that a result which comes later does not take its place.
  const shownAt = arrived ? step?.at : undefined;
  useEffect(() => {
    if (shownAt !== undefined && placeIn(params) !== shownAt) setParams({ at: shownAt + 1 });
  }, [shownAt, params, setParams]);

  const { run, busy, error } = useAction(wanted);
  const saving = useRef<{ stay: boolean } | null>(null);
  // A sample passes over what others have labelled, and so must the way back.
  const cameFrom = useRef(new Map<number | null, number>());
  if (step) cameFrom.current.set(step.next, step.at);
  const again = useRef(() => {});
  const [done, setDone] = useState<{ changeId: string; at: number }[]>([]);
  const pairwise = isPairQuestion(question);
  const output = step?.result;
  const labellable = output?.output != null && (!pairwise || output.againstOutput !== null);
  const own = output?.labels.find((each) => each.question === question && each.mine);

  // The address changes a moment before the page does, so it is read anew.
  const isSettled = (at: number) => at === (placeIn(paramsNow()) ?? at);

  /** One change at a time. `work` answers with the place to go to. */
  function change(work: (mutate: Mutate, step: Step) => Promise<number | null>) {
    if (!step || saving.current || !isSettled(step.at)) return;
    again.current = () => change(work);
    const under = { stay: false };
    saving.current = under;
    run(async (mutate) => {
      const to = await work(mutate, step);
      if (to !== null && !under.stay && isSettled(step.at)) goTo(to);
    }).finally(() => {
      saving.current = null;
    });
  }

  const remember = (changeId: string | null, at: number) =>
    changeId && setDone((earlier) => [...earlier, { changeId, at }]);

  function label(label: string) {
    if (!labellable) return;
    change(async (mutate, { at, next, result: { caseId, trial } }) => {
      const input = {
        scorecardId,
        metric: choices.metric,
        question,
        drawn,
        labels: [{ caseId, trial, label }],
      };
      remember(unwrap((await mutate(SetLabels, { input })).labelsSet, "LabelsStored").changeId, at);
      return next;
    });
  }

  function withdraw() {
    change(async (mutate, { at, result: { caseId, trial } }) => {
      const input = { scorecardId, question, output: { caseId, trial } };
      remember(unwrap((await mutate(Withdraw, { input })).labelsWithdraw, "LabelChange").id, at);
      return null;
    });
  }

  function undo() {
    const last = done.at(-1);
    if (!last) return;
    change(async (mutate) => {
      await undoChange(mutate, last.changeId).catch((fault) => {
        // Somebody has undone it elsewhere, or the reply to the first try was lost.
        if (fault.kind !== "InvalidState") throw fault;
      });
      setDone((earlier) => earlier.filter((each) => each !== last));
      return last.at;
    });
  }

  /** Right after a label, the output to go back to is the one that is still shown. */
  function back() {
    if (!step) return;
    if (saving.current) saving.current.stay = true;
    if (!isSettled(step.at)) goTo(step.at);
    else if (!saving.current && step.previous !== null)
      goTo((drawn ? cameFrom.current.get(step.at) : undefined) ?? step.previous);
  }

  function skip() {
    if (step?.next != null && !saving.current && isSettled(step.at)) goTo(step.next);
  }

  return {
    step,
    given: own?.label,
    pairwise,
    labellable,
    ready: step?.at === wanted && !busy,
    fault: error ?? read.error,
    retry: error ? () => again.current() : refresh,
    canUndo: done.length > 0,
    label,
    withdraw,
    undo,
    back,
    skip,
    goTo,
  };
}
