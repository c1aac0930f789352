"use client";

import { Tooltip } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import { type Client, Provider } from "urql";
import { signedOut } from "../lib/api-fetch.ts";
import { createClient } from "../lib/create-client.ts";
import { setUrlState } from "../lib/use-url-state.ts";
import { signIn } from "./session.ts";
import { SignInForm } from "./sign-in-form.tsx";
import { TopBar } from "./top-bar.tsx";
import { ViewerProvider } from "./viewer.tsx";

export function AppShell({ children }: { children: ReactNode }) {
  const [client, setClient] = useState<Client | null>(null);
  const [linkError, setLinkError] = useState<string | null>(null);
  const needsSignIn = signedOut.useValue();

  // A new client repeats every query and subscription with the new cookie.
  const connect = () => {
    signedOut.set(false);
    setClient(createClient());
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

  if (!client) return null;
  return (
    <Tooltip.Provider delayDuration={300}>
      {needsSignIn && <SignInForm linkError={linkError} onSignedIn={connect} />}
      {/* The page stays mounted behind the form, so nothing typed into it is lost. */}
      <div hidden={needsSignIn}>
        <Provider value={client}>
          <ViewerProvider>
            <TopBar />
            <main id="main">{children}</main>
          </ViewerProvider>
        </Provider>
      </div>
    </Tooltip.Provider>
  );
}
