"use client";

import { Tooltip } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import { type Client, Provider } from "urql";
import { acceptSession, onOtherTab, sessionChanged, signedOut } from "../lib/api-fetch.ts";
import { createClient } from "../lib/create-client.ts";
import { refresh } from "../lib/refresh.ts";
import { paramsNow, setUrlState } from "../lib/use-url-state.ts";
import { Button, Covered } from "../ui/index.ts";
import { GatePage } from "./gate-page.tsx";
import { signIn } from "./session.ts";
import { SignInForm } from "./sign-in-form.tsx";
import { TopBar } from "./top-bar.tsx";
import { ViewerProvider } from "./viewer.tsx";

export function AppShell({ children }: { children: ReactNode }) {
  const [client, setClient] = useState<Client | null>(null);
  const [linkError, setLinkError] = useState<string | null>(null);
  const needsSignIn = signedOut.useValue();
  const changed = sessionChanged.useValue();
  const covered = needsSignIn || changed;

  // A new client repeats every query and subscription with the new cookie.
  const connect = () => {
    signedOut.set(false);
    setClient(createClient());
  };
  const goOn = () => {
    setLinkError(null);
    acceptSession();
    connect();
  };

  // biome-ignore lint/correctness/useExhaustiveDependencies: a link's token is traded once
  useEffect(() => {
    onOtherTab(() => (signedOut.get() ? connect() : refresh()));
    const token = paramsNow().get("token");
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
      {changed ? (
        <GatePage title="Session changed" heading="Your session changed in another tab">
          <p className="text-center text-muted">
            This browser is now signed in to another workspace, or as someone else. This tab has
            stopped, so that it changes nothing there by mistake.
          </p>
          <Button variant="primary" onClick={goOn}>
            Continue in the new session
          </Button>
        </GatePage>
      ) : (
        needsSignIn && <SignInForm linkError={linkError} onSignedIn={goOn} />
      )}
      {/* The page stays mounted behind the form, so nothing typed into it is lost. */}
      <div hidden={covered}>
        <Covered value={covered}>
          <Provider value={client}>
            <ViewerProvider>
              <TopBar />
              <main id="main">{children}</main>
            </ViewerProvider>
          </Provider>
        </Covered>
      </div>
    </Tooltip.Provider>
  );
}
