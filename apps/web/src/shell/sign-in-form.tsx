import { type FormEvent, useEffect, useState } from "react";
import { href } from "../lib/use-url-state.ts";
import { Button, Card, Field, Input, Notice } from "../ui/index.ts";
import { GatePage } from "./gate-page.tsx";
import { signIn, singleSignOnUrl } from "./session.ts";

export function SignInForm(props: { linkError: string | null; onSignedIn: () => void }) {
  const [key, setKey] = useState("");
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);
  const [provider, setProvider] = useState<string | null>(null);
  // If the server is away, signing in with a key says so.
  useEffect(() => void singleSignOnUrl().then(setProvider, () => {}), []);

  const submit = (event: FormEvent) => {
    event.preventDefault();
    setBusy(true);
    signIn({ key: key.trim() })
      .then(props.onSignedIn, (refusal: Error) => setError(refusal.message))
      .finally(() => setBusy(false));
  };
  const leaveFor = (url: string, afresh?: "true") => () =>
    location.assign(href(url, { returnTo: location.pathname + location.search, afresh }));

  return (
    <GatePage title="Sign in" heading="Sign in to Scorecast">
      <Card className="flex w-full flex-col gap-4">
        {props.linkError && <Notice tone="warn">{props.linkError}</Notice>}
        {provider && (
          <div className="flex flex-col gap-1 border-b pb-3">
            <Button variant="primary" onClick={leaveFor(provider)}>
              Continue with single sign-on
            </Button>
            <Button variant="ghost" size="sm" onClick={leaveFor(provider, "true")}>
              Use another account
            </Button>
          </div>
        )}
        <form onSubmit={submit} className="flex flex-col gap-4">
          <Field label="API key" error={error}>
            <Input
              type="password"
              autoComplete="current-password"
              autoFocus
              required
              value={key}
              onChange={(event) => setKey(event.target.value)}
            />
          </Field>
          <Button type="submit" variant={provider ? "secondary" : "primary"} busy={busy}>
            Sign in
          </Button>
        </form>
      </Card>
      {!provider && (
        <p className="text-center text-muted">
          On your own machine, open the link that{" "}
          <code className="text-ink text-xs">scorecast serve</code> prints. On a team's server, ask
          an admin for a key.
        </p>
      )}
    </GatePage>
  );
}
