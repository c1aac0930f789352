import { graphql, ProblemFields, ScorecardSummary, unwrap } from "@scorecast/client";
import { Cancel } from "../run/cancel.ts";
import { ask } from "../session.ts";
import { type JsonFlag, print } from "../terminal/output.ts";

export const Pause = graphql(
  `mutation Pause($id: ID!) {
    scorecardPause(id: $id) { __typename ...ScorecardSummary ...ProblemFields }
  }`,
  [ScorecardSummary, ProblemFields],
);

const Delete = graphql(
  `mutation Delete($id: ID!) {
    scorecardDelete(id: $id) { __typename ... on ScorecardDeleted { id } ...ProblemFields }
  }`,
  [ProblemFields],
);

export async function pause(id: string, flags: JsonFlag): Promise<void> {
  const scorecard = unwrap((await ask(Pause, { id })).scorecardPause, "Scorecard");
  print(flags, scorecard, `Paused ${scorecard.id}. To go on: scorecast resume ${scorecard.id}`);
}

export async function cancel(id: string, flags: JsonFlag): Promise<void> {
  const scorecard = unwrap((await ask(Cancel, { id })).scorecardCancel, "Scorecard");
  const { settled, total } = scorecard.progress;
  print(flags, scorecard, `Cancelled ${scorecard.id}, with ${settled} of ${total} settled.`);
}

export async function remove(id: string, flags: JsonFlag): Promise<void> {
  const deleted = unwrap((await ask(Delete, { id })).scorecardDelete, "ScorecardDeleted");
  print(flags, deleted, `Deleted ${deleted.id}.`);
}
