import { type CaseRow, casePrints, casesAt, type Db, type VersionRow } from "@scorecast/store";
import { z } from "zod";
import type { Engine } from "../engine.ts";
import { type Page, type PageRequest, paginate } from "../paginate.ts";
import { Recent } from "../recent.ts";
import { changedCases, type PlacedChange, type Prints } from "./pair-versions.ts";

type Dataset = VersionRow<"dataset">;

export const caseChangeKinds = ["ADDED", "CHANGED", "REMOVED"] as const;
export type CaseChangeKind = (typeof caseChangeKinds)[number];

export function kindOfChange(before: unknown, after: unknown): CaseChangeKind {
  return before === null ? "ADDED" : after === null ? "REMOVED" : "CHANGED";
}

export interface ChangedCase {
  before: CaseRow | null;
  after: CaseRow | null;
}

export type CaseChanges = Awaited<ReturnType<typeof caseChanges>>;

const listedIds = 20;
const printsPerPage = 5000;
const recent = new Recent<Record<CaseChangeKind | "all", PlacedChange[]>>(2);

/** Both versions were read for the actor. */
export async function caseChanges(db: Db, from: Dataset, to: Dataset) {
  const places = await recent.get(`${from.uploadId} ${to.uploadId}`, async () => {
    const all = changedCases(await printsOf(db, from), await printsOf(db, to));
    const only = (kind: CaseChangeKind) =>
      all.filter((change) => kindOfChange(change.from, change.to) === kind);
    return { all, ADDED: only("ADDED"), CHANGED: only("CHANGED"), REMOVED: only("REMOVED") };
  });
  const basis = { from, to, places };
  const firstIds = async (kind: CaseChangeKind) =>
    (await casesOf(db, basis, places[kind].slice(0, listedIds))).flatMap(
      ({ before, after }) => (after ?? before)?.caseId ?? [],
    );
  return {
    added: places.ADDED.length,
    removed: places.REMOVED.length,
    changed: places.CHANGED.length,
    addedIds: await firstIds("ADDED"),
    removedIds: await firstIds("REMOVED"),
    changedIds: await firstIds("CHANGED"),
    basis,
  };
}

export function listChangedCases(
  { db }: Engine,
  { basis }: CaseChanges,
  request: PageRequest & { change?: CaseChangeKind | null | undefined },
): Promise<Page<ChangedCase>> {
  const places = basis.places[request.change ?? "all"];
  return paginate(request, {
    key: z.int32().min(0),
    keyOf: ({ at }: ChangedCase & { at: number }) => at,
    async fetch({ limit, after = -1 }) {
      const cases = await casesOf(db, basis, places.slice(after + 1, after + 1 + limit));
      return cases.map((each, index) => ({ ...each, at: after + 1 + index }));
    },
  });
}

async function casesOf(
  db: Db,
  versions: Record<"from" | "to", Dataset>,
  places: PlacedChange[],
): Promise<ChangedCase[]> {
  const read = async (side: "from" | "to") => {
    const ordinals = places.flatMap((place) => place[side] ?? []);
    const rows = await casesAt(db, versions[side].uploadId ?? "", ordinals);
    return new Map<number | null, CaseRow>(rows.map((row) => [row.ordinal, row]));
  };
  const [before, after] = [await read("from"), await read("to")];
  return places.map(({ from, to }) => ({
    before: before.get(from) ?? null,
    after: after.get(to) ?? null,
  }));
}

async function printsOf(db: Db, { uploadId, content: { caseCount } }: Dataset): Promise<Prints> {
  const column = () => new Float64Array(caseCount);
  const prints = { id: column(), content: column(), input: column(), number: column() };
  for (let from = 0; from < caseCount; from += printsPerPage) {
    const page = await casePrints(db, uploadId ?? "", { from, to: from + printsPerPage });
    for (const name of Object.keys(prints) as (keyof Prints)[])
      prints[name].set(
        page.map((print) => print[name]),
        from,
      );
  }
  return prints;
}
