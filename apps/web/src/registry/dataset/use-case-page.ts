import { graphql } from "@scorecast/client";
import { useEffect, useState } from "react";
import { useQuery } from "urql";
import { openItem } from "../../lib/drawer-state.ts";
import { paramsNow, useUrlState } from "../../lib/use-url-state.ts";
import { specOf } from "../spec.ts";

const Cases = graphql(`
  query DatasetCases($ref: String!, $search: String, $after: String, $around: String) {
    datasetVersion(ref: $ref) {
      cases(first: 50, search: $search, after: $after, around: $around) {
        nodes { spec }
        pageInfo { hasNextPage hasPreviousPage endCursor }
      }
    }
  }
`);

/** The page of a dataset that the address asks for. It moves to keep the open case on it. */
export function useCasePage(ref: string) {
  const [params, setParams] = useUrlState();
  const [search, after, openId] = [params.get("search"), params.get("after"), params.get("case")];
  const list = JSON.stringify([search, after]);
  const [moved, setMoved] = useState<{ list: string; around: string; step?: number }>();
  const { around, step: owed } = moved?.list === list ? moved : {};
  const [{ data, error, fetching }] = useQuery({
    query: Cases,
    variables: { ref, search, after, around },
  });
  const page = data?.datasetVersion?.cases;
  const cases = page?.nodes.map(({ spec }) => specOf(spec)) ?? [];
  const place = cases.findIndex(({ id }) => id === openId);
  const absent = page !== undefined && !fetching && openId !== null && place < 0;
  if (absent && around !== openId) setMoved({ list, around: openId });

  function step(by: number) {
    const from = paramsNow().get("case");
    const next = cases[cases.findIndex(({ id }) => id === from) + by];
    if (next) openItem({ case: String(next.id) });
    else if (from && around !== from) setMoved({ list, around: from, step: by });
  }
  useEffect(() => {
    if (!owed || !around || fetching) return;
    setMoved({ list, around });
    step(owed);
  });

  return {
    page,
    cases,
    error,
    step,
    loading: !data && !error,
    open: cases[place],
    missing: absent ? openId : null,
    /** For another search or page, which need not hold the open case. */
    leave() {
      setMoved(undefined);
      setParams({ case: null });
    },
  };
}
