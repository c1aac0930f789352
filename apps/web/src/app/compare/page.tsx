"use client";

import { Provider } from "urql";
import { ComparePage } from "../../compare/compare-page.tsx";
import { useClients } from "../../shell/clients.ts";

export default function Route() {
  return (
    <Provider value={useClients().uncached}>
      <ComparePage />
    </Provider>
  );
}
