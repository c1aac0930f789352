import type { KeyboardEvent } from "react";

/** For the `onKeyDown` of a form that spends money or adds a version: only its button sends it. */
export function ignoreEnter(event: KeyboardEvent): void {
  if (event.key === "Enter" && (event.target as Element).matches("input, select"))
    event.preventDefault();
}
