import { graphql, unwrap } from "@scorecast/client";
import {
  DiscardDraft,
  EditDraft,
  PublishDraft,
  TakeCases,
} from "@scorecast/client/operations/drafts";
import { countOf, isRecord, parseExactJson } from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { pages } from "../pages.ts";
import { table } from "../report/blocks.ts";
import { ask, withSession } from "../session.ts";
import { type JsonFlag, print } from "../terminal/output.ts";

const Changes = graphql(`
  query DraftChanges($name: String!, $after: String) {
    registryEntry(kind: DATASET, name: $name) {
      draft {
        changes(after: $after) {
          nodes { caseId change before { spec } after changedBy conflict }
          pageInfo { hasNextPage endCursor }
        }
      }
    }
  }
`);

type Change = { caseId: string; change: string; changedBy: string; conflict: boolean };

export async function show(name: string, flags: JsonFlag): Promise<void> {
  const changes: Change[] = [];
  await withSession(async ({ client }) => {
    async function read(after: string | null) {
      const draft = (await client.request(Changes, { name, after })).registryEntry?.draft;
      if (!draft) throw new UsageError(`This workspace has no dataset "${name}" of its own.`);
      return draft.changes;
    }
    for await (const change of pages(read)) changes.push(change);
  });
  const rows = changes.map(({ caseId, change, changedBy, conflict }) => [
    caseId,
    change.toLowerCase() + (conflict ? ", and changed in a later version too" : ""),
    changedBy,
  ]);
  print(
    flags,
    changes,
    rows.length ? [table(["Case", "Change", "By"], rows)] : "The draft has no changes.",
  );
}

const nextStep = (name: string) => `To make it a version: scorecast draft publish ${name}`;

async function edit(
  name: string,
  change: { caseId?: string | undefined; case?: object },
  flags: JsonFlag,
) {
  const { changeCount } = unwrap(
    (await ask(EditDraft, { name, ...change })).result,
    "DatasetDraft",
  );
  print(
    flags,
    { changeCount },
    `The draft has ${countOf(changeCount, "change")}. ${nextStep(name)}`,
  );
}

export function put(name: string, text: string, flags: JsonFlag & { replace?: string }) {
  const item = parseExactJson(text);
  if (!isRecord(item))
    throw new UsageError('Give the case as JSON, such as \'{"task": "2 + 2", "expected": "4"}\'.');
  return edit(name, { caseId: flags.replace, case: item }, flags);
}

export const remove = (name: string, caseId: string, flags: JsonFlag) =>
  edit(name, { caseId }, flags);

export async function take(
  name: string,
  scorecardId: string,
  ids: string[],
  flags: JsonFlag & { failed?: boolean; outputAsExpected?: boolean },
): Promise<void> {
  if (flags.failed && ids.length > 0) throw new UsageError("Give cases or --failed, not both.");
  const input = {
    name,
    scorecardId,
    caseIds: ids.length > 0 ? ids : null,
    filter: flags.failed ? { verdict: "FAIL" as const } : null,
    outputAsExpected: flags.outputAsExpected,
  };
  const { __typename, ...taken } = unwrap(
    (await ask(TakeCases, { input })).result,
    "DatasetCasesTaken",
  );
  const { created, added, changed, unchanged, withoutOutput } = taken;
  const left = withoutOutput ? `, ${withoutOutput} left out with no output` : "";
  const counts = `${countOf(added, "case")} added, ${changed} changed, ${unchanged} already there${left}.`;
  print(flags, taken, created ? `Created ${name}: ${counts}` : `${counts} ${nextStep(name)}`);
}

export async function publish(name: string, flags: JsonFlag): Promise<void> {
  const { version } = unwrap((await ask(PublishDraft, { name })).result, "DatasetDraftPublished");
  print(
    flags,
    version,
    `Saved as ${name}@${version.version}, with ${countOf(version.caseCount, "case")}.`,
  );
}

export async function discard(name: string, ids: string[], flags: JsonFlag): Promise<void> {
  const { result } = await ask(DiscardDraft, { name, caseIds: ids.length > 0 ? ids : null });
  const { changeCount } = unwrap(result, "DatasetDraft");
  print(flags, { changeCount }, `The draft has ${countOf(changeCount, "change")} left.`);
}
