import { graphql } from "@scorecast/client";
import { useState } from "react";
import { useQuery } from "urql";
import { type Reading, useTableReading } from "../../lib/use-table-reading.ts";
import type { Target } from "../editor/use-register.ts";

const LastReading = graphql(`
  query LastReading($ref: String!) { datasetVersion(ref: $ref) { reading } }
`);

type Settings = Omit<Reading, "file"> & { columns: string[] };

function hasChoices(settings: Settings | null | undefined) {
  const { columns = [], fields = {}, sheet, header, rows } = settings ?? {};
  return (
    columns.length > 0 && (Object.keys(fields).length > 0 || sheet || header === false || rows)
  );
}

/** A dataset's file, which is read as the one before it was if it has that one's columns. */
export function useDatasetFile({ mode, name, version }: Target) {
  const [{ data, fetching }] = useQuery({
    query: LastReading,
    variables: { ref: `${name}@${version}` },
    pause: mode !== "edit",
  });
  const [state, setState] = useState<{ reading: Reading; carriedFrom?: string[] }>();
  const reading = state?.reading ?? null;
  const table = useTableReading(reading, { as: "cases", preview: true });
  const change = (next: Reading) => setState({ reading: next });
  const afresh = () => reading && change({ file: reading.file, fields: {} });
  if (!table.pending && state?.carriedFrom?.some((column) => !table.columns.includes(column)))
    afresh();

  function choose(file: File) {
    const stored = data?.datasetVersion?.reading as Settings | null | undefined;
    const last = [reading && { ...reading, columns: table.columns }, stored].find(hasChoices);
    if (!last) return change({ file, fields: {} });
    // Not the encoding: a wrong one is no error, and would garble the text.
    const { columns, fields = {}, sheet, header, rows } = last;
    setState({ reading: { file, fields, sheet, header, rows }, carriedFrom: columns });
  }
  const carried = Boolean(state?.carriedFrom);
  return { ready: !fetching || Boolean(data), reading, table, carried, choose, change, afresh };
}
