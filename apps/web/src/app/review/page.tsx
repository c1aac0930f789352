"use client";

import { Provider } from "urql";
import { useUrlState } from "../../lib/use-url-state.ts";
import { ReviewPage } from "../../review/review-page.tsx";
import { useClients } from "../../shell/clients.ts";

export default function Route() {
  const [params] = useUrlState();
  const id = params.get("id") ?? "";
  return (
    <Provider value={useClients().uncached}>
      <ReviewPage key={id} id={id} />
    </Provider>
  );
}
