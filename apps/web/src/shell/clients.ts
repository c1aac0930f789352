import { createContext, use } from "react";
import type { Clients } from "../lib/create-clients.ts";

export const ClientsContext = createContext<Clients | null>(null);

/** For what urql's own hooks do not cover, such as uncached reads. */
export function useClients(): Clients {
  const clients = use(ClientsContext);
  if (!clients) throw new Error("useClients needs the AppShell above it.");
  return clients;
}
