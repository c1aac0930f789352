import { useEffect, useEffectEvent } from "react";
import { sessionChanged, signedOut } from "./api-fetch.ts";

const ownsKeys =
  "input:not([type=checkbox]), textarea, select, [contenteditable=true], [role=dialog], [role=menu]";

/** Single-key shortcuts by `event.key`. They rest while someone types, or a dialog has the focus. */
export function useHotkeys(
  keys: Record<string, ((event: KeyboardEvent) => void) | undefined>,
): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.metaKey || event.ctrlKey || event.altKey) return;
    if (signedOut.get() || sessionChanged.get()) return;
    if (event.target instanceof Element && event.target.closest(ownsKeys)) return;
    const handler = keys[event.key];
    if (!handler) return;
    event.preventDefault();
    handler(event);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
