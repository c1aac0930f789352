import type { ReactNode } from "react";
import { Logo } from "./logo.tsx";

/** Stands in place of the app, while the session is not the one that the page was showing. */
export function GatePage(props: { title: string; heading: string; children: ReactNode }) {
  return (
    <main className="mx-auto flex max-w-sm flex-col items-center gap-5 px-4 pt-[18dvh]">
      <title>{`${props.title} · Scorecast`}</title>
      <Logo className="size-10" />
      <h1 className="text-center font-semibold text-lg tracking-tight">{props.heading}</h1>
      {props.children}
    </main>
  );
}
