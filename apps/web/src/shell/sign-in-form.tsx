import { type FormEvent, useState } from "react";
import { Button, Card, Field, Input, Notice } from "../ui/index.ts";
import { Logo } from "./logo.tsx";
import { signIn } from "./session.ts";

export function SignInForm(props: { linkError: string | null; onSignedIn: () => void }) {
  const [key, setKey] = useState("");
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);

  const submit = (event: FormEvent) => {
    event.preventDefault();
    setBusy(true);
    signIn({ key: key.trim() })
      .then(props.onSignedIn, (refusal: Error) => setError(refusal.message))
      .finally(() => setBusy(false));
  };

  return (
    <main className="mx-auto flex max-w-sm flex-col items-center gap-5 px-4 pt-[18dvh]">
      <title>Sign in · Scorecast</title>
      <Logo className="size-10" />
      <h1 className="font-semibold text-lg tracking-tight">Sign in to Scorecast</h1>
      <Card className="w-full">
        <form onSubmit={submit} className="flex flex-col gap-4">
          {props.linkError && <Notice tone="warn">{props.linkError}</Notice>}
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
          <Button type="submit" variant="primary" busy={busy}>
            Sign in
          </Button>
        </form>
      </Card>
      <p className="text-center text-muted">
        On your own machine, open the link that{" "}
        <code className="text-ink text-xs">scorecast serve</code> prints. On a team's server, ask an
        admin for a key.
      </p>
    </main>
  );
}
