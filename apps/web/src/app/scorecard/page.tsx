"use client";

import { useUrlState } from "../../lib/use-url-state.ts";
import { ScorecardPage } from "../../scorecard/scorecard-page.tsx";

export default function Route() {
  const id = useUrlState()[0].get("id") ?? "";
  return <ScorecardPage key={id} id={id} />;
}
