"use client";

import { useUrlState } from "../../lib/use-url-state.ts";
import { ReviewPage } from "../../review/review-page.tsx";

export default function Route() {
  const id = useUrlState()[0].get("id") ?? "";
  return <ReviewPage key={id} id={id} />;
}
