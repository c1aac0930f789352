"use client";

import { Provider } from "urql";
import { useUrlState } from "../../lib/use-url-state.ts";
import { ScorecardPage } from "../../scorecard/scorecard-page.tsx";
import { useClients } from "../../shell/clients.ts";

export default function Route() {
  const [params] = useUrlState();
  const id = params.get("id") ?? "";
  return (
    <Provider value={useClients().uncached}>
      <ScorecardPage key={id} id={id} />
    </Provider>
  );
}
