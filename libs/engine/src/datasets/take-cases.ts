import {
  type Case,
  canonicalJson,
  caseInput,
  InvalidSpec,
  limits,
  textWithoutReasoning,
} from "@scorecast/core";
import {
  casesWithInputs,
  findDraftCases,
  type ResultFilter,
  type ScorecardRow,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { registerEntry } from "../registry/bundle.ts";
import { changeEntry } from "../registry/change-entry.ts";
import { eachCase } from "../registry/dataset-cases.ts";
import { findEntry, type RegistryEntry } from "../registry/entry.ts";
import { requireScorecard } from "../scorecards/queries.ts";
import {
  type CaseResult,
  getResult,
  listResults,
  resultBytes,
  resultParts,
} from "../scorecards/results.ts";
import { sha256 } from "../sha256.ts";
import { baseOf, hashOf, storedCases } from "./draft.ts";
import { draftKey, draftTooLarge, nextNumber, saveChanges, validCase } from "./edit-draft.ts";

type Maybe<T> = T | null | undefined;

export interface TakeRequest {
  name: string;
  scorecardId: string;
  /** Without them, the cases that `filter` lets through. */
  caseIds?: Maybe<string[]>;
  /** With `caseIds`: whose output is meant. */
  trial?: Maybe<number>;
  filter?: Maybe<ResultFilter>;
  outputAsExpected?: Maybe<boolean>;
}

export interface CasesTaken {
  /** The dataset is new, and has them as its first version. Otherwise they are in its draft. */
  created: boolean;
  added: number;
  changed: number;
  /** The dataset has these already. */
  unchanged: number;
  /** These were left out, as their output was to be expected and they have none. */
  withoutOutput: number;
}

/** Puts a scorecard's cases in a dataset. Where that has a case of the same input, none is added. */
export async function takeCases(
  outer: Engine,
  actor: Actor,
  request: TakeRequest,
): Promise<CasesTaken> {
  requireRole(actor, "member");
  const { name, outputAsExpected } = request;
  const scorecard = await requireScorecard(outer, actor, request.scorecardId);
  const { cases, withoutOutput } = await chosenCases(outer, scorecard, request);
  if (cases.length === 0) {
    const lack = withoutOutput ? "There is no output to take as expected" : "No case is chosen";
    throw InvalidSpec.at("", `${lack}. Choose other cases.`);
  }

  if (!(await findEntry(outer.db, actor.workspaceId, "dataset", name))) {
    await registerEntry(outer, actor, "dataset", { id: name, cases });
    return { created: true, added: cases.length, changed: 0, unchanged: 0, withoutOutput };
  }
  return changeEntry(outer, actor, draftKey(name), async (engine, entry) => {
    const { changes, added, drafted } = await merge(
      engine,
      entry,
      cases,
      Boolean(outputAsExpected),
    );
    await saveChanges(engine.db, actor, entry, changes, drafted);
    const [changed, unchanged] = [changes.size - added, cases.length - changes.size];
    return { created: false, added, changed, unchanged, withoutOutput };
  });
}

/** Each case once, with the output of the first of its chosen trials that has one. */
async function chosenCases(engine: Engine, scorecard: ScorecardRow, request: TakeRequest) {
  const { caseIds, trial, filter, outputAsExpected } = request;
  if ((caseIds?.length ?? 0) > limits.draftCases) throw draftTooLarge();
  const limit = limits.draftCases + 1;
  const chosen: CaseResult[] = caseIds
    ? []
    : await listResults(engine, scorecard, { filter, limit });
  for (const id of caseIds ?? []) {
    const result = await getResult(engine, scorecard, id, trial ?? 0);
    if (!result)
      throw InvalidSpec.at("caseIds", `The scorecard has no result for the case "${id}".`);
    chosen.push(result);
  }
  const sizes = await resultBytes(engine, outputAsExpected ? ["case", "output"] : ["case"], chosen);
  if (chosen.length === limit || sizes.reduce((a, b) => a + b, 0) > limits.draftBytes)
    throw draftTooLarge();

  const all = await resultParts(engine, "case", chosen);
  const answers = outputAsExpected ? await resultParts(engine, "answer", chosen) : undefined;
  const cases = new Map<string, Case>();
  for (const [at, item] of all.entries()) {
    const answer = answers?.[at] ?? "";
    const expected = (scorecard.plan.keepReasoning ? answer : textWithoutReasoning(answer)).trim();
    if (cases.has(item.id) || (answers && !expected)) continue;
    cases.set(item.id, answers ? { ...item, expected } : item);
  }
  const withoutOutput = new Set(all.map(({ id }) => id)).size - cases.size;
  return { cases: [...cases.values()], withoutOutput };
}

const inputHashOf = (item: Case) => sha256(canonicalJson(caseInput(item)));
/** A repo case's files are no part of its input hash. */
const inputOf = (item: Case) => sha256(canonicalJson([caseInput(item), item.env ?? null]));

async function merge(
  { db }: Engine,
  entry: RegistryEntry<"dataset">,
  cases: Case[],
  expect: boolean,
) {
  const base = baseOf(entry);
  const drafted = await findDraftCases(db, entry);
  const inDraft = new Set(drafted.map(({ caseId }) => caseId));
  const rows = await casesWithInputs(db, base.uploadId ?? "", cases.map(inputHashOf));
  const present = new Map<string, Case[]>();
  const note = (item: Case) => {
    if (!present.get(inputOf(item))?.push(item)) present.set(inputOf(item), [item]);
  };
  for await (const item of eachCase(db, rows)) if (!inDraft.has(item.id)) note(item);
  for (const { data } of drafted) if (data) note(data);

  const ids = cases.map(({ id }) => id);
  const inBase = await storedCases(db, base, ids);
  let number = await nextNumber(db, entry, [...drafted, ...ids.map((caseId) => ({ caseId }))]);
  const changes = new Map<string, Case>();
  let added = 0;
  for (const item of cases) {
    const twins = present.get(inputOf(item));
    const twin = twins?.find(({ id }) => id === item.id) ?? twins?.[0];
    if (twin) {
      const wanted = expect ? validCase({ ...twin, expected: item.expected }, twin.id) : twin;
      if (hashOf(wanted) !== hashOf(twin)) changes.set(twin.id, wanted);
      continue;
    }
    const id = inBase.has(item.id) || inDraft.has(item.id) ? String(number++) : item.id;
    changes.set(id, validCase({ ...item, id }, id));
    added++;
  }
  return { changes, added, drafted };
}
