"use client";

import { Tooltip } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import { Provider } from "urql";
import { signedOut } from "../lib/api-fetch.ts";
import { type Clients, createClients } from "../lib/create-clients.ts";
import { setUrlState } from "../lib/use-url-state.ts";
import { ClientsContext } from "./clients.ts";
import { signIn } from "./session.ts";
import { SignInForm } from "./sign-in-form.tsx";
import { TopBar } from "./top-bar.tsx";

export function AppShell({ children }: { children: ReactNode }) {
  const [clients, setClients] = useState<Clients | null>(null);
  const [linkError, setLinkError] = useState<string | null>(null);
  const needsSignIn = signedOut.useValue();

  // New clients repeat every query and subscription with the new cookie.
  const connect = () => {
    signedOut.set(false);
    setClients(createClients());
  };

  // biome-ignore lint/correctness/useExhaustiveDependencies: a link's token is traded once
  useEffect(() => {
    const token = new URLSearchParams(location.search).get("token");
    if (!token) return connect();
    // After a stale link, a cookie from before may still hold: the first query finds out.
    signIn({ token })
      .catch((refusal: Error) => setLinkError(refusal.message))
      .then(() => {
        setUrlState({ token: null });
        connect();
      });
  }, []);

  if (!clients) return null;
  return (
    <Tooltip.Provider delayDuration={300}>
      {needsSignIn && <SignInForm linkError={linkError} onSignedIn={connect} />}
      {/* The page stays mounted behind the form, so nothing typed into it is lost. */}
      <div hidden={needsSignIn}>
        <ClientsContext value={clients}>
          <Provider value={clients.cached}>
            <TopBar />
            <main id="main">{children}</main>
          </Provider>
        </ClientsContext>
      </div>
    </Tooltip.Provider>
  );
}
