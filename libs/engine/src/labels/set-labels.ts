import { countOf, groupBy, InvalidSpec, parseSpec } from "@scorecast/core";
import {
  findLabels,
  findSampleMembers,
  insertSampleMembers,
  type LabelRow,
  labelScope,
  type SampleMember,
} from "@scorecast/store";
import type { z } from "zod";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { requireScorecard } from "../scorecards/queries.ts";
import { answerKey, sameAuthor, spellingWarnings } from "./authors.ts";
import { changeLabels } from "./change-labels.ts";
import { type GivenLabel, givenLabels, labelsSchema } from "./given-labels.ts";
import { isWhole, memberKey } from "./random-sample.ts";

export type LabelsRequest = z.input<typeof labelsSchema>;

export interface LabelsStored {
  /** The sum of the next three. */
  count: number;
  added: number;
  /** Those whose author had given another label. */
  replaced: number;
  unchanged: number;
  /** What an undo takes. Null for a dry run, and if nothing changed. */
  changeId: string | null;
  warnings: string[];
}

/** Labels outputs of a scorecard, all or nothing. Sending the same again changes nothing. */
export async function setLabels(
  outer: Engine,
  actor: Actor,
  input: LabelsRequest,
): Promise<LabelsStored> {
  requireRole(actor, "member");
  const request = parseSpec(labelsSchema, input);
  const scorecard = await requireScorecard(outer, actor, request.scorecardId);
  if (request.randomSample && !isWhole(scorecard))
    throw InvalidSpec.at(
      "randomSample",
      "The run has not scored all its cases, so no sample of it is random. Draw one from a whole run.",
    );
  const { labels, members, warnings } = await givenLabels(outer, actor, scorecard, request);
  const scope = labelScope(scorecard);

  return changeLabels(outer, actor, scope, async ({ db }, record, stamp) => {
    const caseIds = [...new Set(labels.map(({ caseId }) => caseId))];
    const existing = await findLabels(db, scope, { caseIds });
    const sorted = sortOut(labels, existing);
    const { store, end, counts } = sorted;
    const keyOf = (member: SampleMember) =>
      JSON.stringify([member.question, member.stated, memberKey(member)]);
    const known = new Set(
      members.length > 0 ? (await findSampleMembers(db, scorecard)).map(keyOf) : [],
    );
    const joining = members.filter((member) => !known.has(keyOf(member)));
    const change =
      request.dryRun || store.length + joining.length === 0
        ? null
        : await record("SET", { store: store.map((label) => ({ ...label, ...stamp })), end });
    if (change) await insertSampleMembers(db, scorecard, joining, change.id);
    return {
      count: counts.added + counts.replaced + counts.unchanged,
      ...counts,
      changeId: change?.id ?? null,
      warnings: [
        ...warnings,
        ...spellingWarnings(labels, existing),
        ...warningsOf(sorted, request.dryRun ? "would replace" : "replaced"),
      ],
    };
  });
}

/** Sets each given label against what its author has said before. */
function sortOut(labels: readonly GivenLabel[], existing: readonly LabelRow[]) {
  const answers = groupBy(existing, answerKey);
  const counts = { added: 0, replaced: 0, unchanged: 0 };
  const store: GivenLabel[] = [];
  const end = new Set<LabelRow>();
  const overruled: LabelRow[] = [];
  const kept: LabelRow[] = [];
  const namesakes: LabelRow[] = [];
  for (const given of labels) {
    const all = answers.get(answerKey(given)) ?? [];
    const earlier = all.filter((old) => sameAuthor(old, given));
    const namesake = all.find(({ author }) => author === given.author);
    if (namesake && earlier.length === 0) namesakes.push(namesake);
    const differing = earlier.find(({ label }) => label !== given.label);
    // A name in a file does not speak for a person or a key that has spoken for itself.
    const owned = given.held ? undefined : earlier.find(({ held }) => held);
    if (owned && differing) {
      kept.push(owned);
      continue;
    }
    counts[differing ? "replaced" : earlier.length > 0 ? "unchanged" : "added"] += 1;
    if (differing) overruled.push(differing);
    const givenFor = differing ? given.givenFor : givenForAll(given, earlier);
    const isSame = (old: LabelRow) => old.owner === given.owner && old.givenFor === givenFor;
    if (owned || (!differing && earlier.length > 0 && earlier.every(isSame))) continue;
    store.push({ ...given, givenFor });
    for (const old of earlier) end.add(old);
  }
  const [usual] = labels.flatMap(({ givenFor }) => givenFor ?? []);
  return { counts, store, end: [...end], overruled, kept, namesakes, usual };
}

/** A label that is repeated for a second metric names neither, so that it goes on serving both. */
function givenForAll({ givenFor }: GivenLabel, repeated: readonly LabelRow[]): string | null {
  const metric = givenFor ?? repeated[0]?.givenFor ?? null;
  return repeated.every((old) => old.givenFor === metric) ? metric : null;
}

function warningsOf(sorted: ReturnType<typeof sortOut>, verb: string) {
  const { overruled, kept, namesakes, usual } = sorted;
  const listed = (names: string[]) => [...new Set(names)].slice(0, 5).join(", ");
  const authors = (labels: LabelRow[]) => listed(labels.map(({ author }) => author));
  const others = overruled.flatMap(({ givenFor }) =>
    usual && givenFor && givenFor !== usual ? givenFor : [],
  );
  return [
    overruled.length > 0 &&
      `This ${verb} ${countOf(overruled.length, "label")} by ${authors(overruled)}. If the new ones are somebody else's, name their author.`,
    others.length > 0 &&
      `Of those, ${others.length} had been given for ${listed(others)}. To keep both, give the new ones the question "${usual}" (--question).`,
    kept.length > 0 &&
      `Left out: ${countOf(kept.length, "label")} in the name of ${authors(kept)}, who gave those outputs another label themselves.`,
    namesakes.length > 0 &&
      `Another ${authors(namesakes)} has labelled ${namesakes.length} of these outputs, and counts as a second author. If that is your earlier key, revoke it and give the labels again.`,
  ].filter((warning) => warning !== false);
}
