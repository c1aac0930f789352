import { graphql, ProblemFields, type ResultOf, unwrap } from "@scorecast/client";
import { describeLabelChange, labelEndings } from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { lines, table } from "../report/blocks.ts";
import { moment } from "../report/words.ts";
import { ask, withSession } from "../session.ts";
import { type JsonFlag, print } from "../terminal/output.ts";

const Change = graphql(`
  fragment Change on LabelChange @_unmask {
    id kind dataset question caseId stored ended undone createdBy createdAt
  }
`);

const Changes = graphql(
  `query LabelChanges($dataset: String, $first: Int!) {
    labelChanges(dataset: $dataset, first: $first) { nodes { ...Change } }
  }`,
  [Change],
);

const OfOutput = graphql(`
  query LabelsOfOutput($id: ID!, $caseId: String!, $trial: Int) {
    scorecard(id: $id) {
      result(caseId: $caseId, trial: $trial) {
        labels { question label author ownerId createdBy createdAt }
        pastLabels { endedWith endedBy endedAt label { question label author ownerId createdBy createdAt } }
      }
    }
  }
`);

const Undo = graphql(
  `mutation UndoLabels($id: ID!) {
    labelChangeUndo(id: $id) { __typename ...Change ...ProblemFields }
  }`,
  [Change, ProblemFields],
);

const Withdraw = graphql(
  `mutation WithdrawLabels($input: LabelsWithdrawInput!) {
    labelsWithdraw(input: $input) { __typename ...Change ...ProblemFields }
  }`,
  [Change, ProblemFields],
);

export async function changes(flags: JsonFlag & { dataset?: string; limit: number }) {
  const { nodes } = (await ask(Changes, { dataset: flags.dataset, first: flags.limit }))
    .labelChanges;
  const row = (change: ResultOf<typeof Change>) => [
    change.id,
    moment(change.createdAt),
    change.createdBy,
    change.dataset,
    `${describeLabelChange(change)}${change.undone ? " (undone)" : ""}`,
  ];
  print(
    flags,
    nodes,
    nodes.length === 0
      ? "No labels have been changed."
      : [table(["Id", "When", "Who", "Dataset", "What"], nodes.map(row))],
  );
}

export async function show(name: string, caseId: string, flags: JsonFlag & { trial?: number }) {
  const { scorecard } = await withSession(async ({ client }) => {
    const { id } = await client.scorecard(name);
    return client.request(OfOutput, { id, caseId, trial: flags.trial });
  });
  const result = scorecard?.result;
  if (!result)
    throw new UsageError(`${name} has no result for the case "${caseId}" in that trial.`);
  const cells = (each: (typeof result.labels)[number]) => [
    each.question,
    each.label,
    each.author,
    moment(each.createdAt),
  ];
  const rows = [
    ...result.pastLabels.map((past) => [
      ...cells(past.label),
      `${labelEndings[past.endedWith]} by ${past.endedBy}`,
    ]),
    ...result.labels.map((each) => [...cells(each), "counts"]),
  ];
  print(flags, result, [
    rows.length === 0
      ? lines(["This output has never been labelled."])
      : table(["Question", "Label", "Author", "When", "State"], rows),
  ]);
}

export async function undo(id: string, flags: JsonFlag) {
  const change = unwrap((await ask(Undo, { id })).labelChangeUndo, "LabelChange");
  print(flags, change, `${describeLabelChange(change)}.`);
}

interface WithdrawFlags extends JsonFlag {
  question: string;
  case?: string;
  trial?: number;
  author?: string;
  owner?: string;
}

export async function withdraw(name: string, flags: WithdrawFlags) {
  const { question, case: caseId, trial, author, owner: ownerId } = flags;
  if (trial !== undefined && caseId === undefined) throw new UsageError("--trial needs --case.");
  const output = caseId === undefined ? null : { caseId, trial };
  const { labelsWithdraw } = await withSession(async ({ client }) => {
    const { id: scorecardId } = await client.scorecard(name);
    return client.request(Withdraw, { input: { scorecardId, question, output, author, ownerId } });
  });
  const change = unwrap(labelsWithdraw, "LabelChange");
  print(
    flags,
    change,
    `${describeLabelChange(change)}. To go back: scorecast labels undo ${change.id}`,
  );
}
