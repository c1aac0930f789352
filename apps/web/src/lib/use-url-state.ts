import { useSearchParams } from "next/navigation";
import { useEffect, useLayoutEffect } from "react";

export type UrlChanges = Record<string, string | number | null | undefined>;

function withChanges(params: URLSearchParams, changes: UrlChanges): string {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === undefined || value === "") params.delete(name);
    else params.set(name, String(value));
  }
  return params.size > 0 ? `?${params}` : "";
}

/** An address within the app. Empty values are left out. */
export function href(path: string, params: UrlChanges): string {
  return path + withChanges(new URLSearchParams(), params);
}

/** Keys can come faster than renders, so their handlers read the address itself. */
export const paramsNow = () => new URLSearchParams(location.search);

export const addressWith = (changes: UrlChanges) =>
  location.pathname + withChanges(paramsNow(), changes);

/** Changes the query string in place; an empty value removes a name. `push` adds a Back step. */
export function setUrlState(changes: UrlChanges, options: { push?: boolean } = {}): void {
  const url = addressWith(changes);
  if (options.push) setAddress("pushState", url);
  else setAddress("replaceState", url, history.state?.openedFrom);
}

/** Addresses that were set and are not yet rendered, oldest first. */
let unrendered: string[] = [];

export function setAddress(how: "pushState" | "replaceState", url: string, openedFrom?: string) {
  const before = addressWith({});
  history[how]({ openedFrom }, "", url);
  if (url !== before) unrendered.push(url);
}

/** Next sets the address again with each render, and so a late render would undo a newer change. */
export function useNewestAddress(): void {
  const params = useSearchParams();
  // biome-ignore lint/correctness/useExhaustiveDependencies: Next has just set the address to these
  useLayoutEffect(() => {
    const rendered = unrendered.lastIndexOf(addressWith({}));
    unrendered = rendered < 0 ? [] : unrendered.slice(rendered + 1);
    // With Next's own state, this starts no further render.
    if (unrendered.length > 0) history.replaceState(history.state, "", unrendered.at(-1));
  }, [params]);
  // Back or a link may lead to any address, one of those included.
  useEffect(() => {
    const listening = new AbortController();
    for (const event of ["popstate", "click"])
      addEventListener(event, () => unrendered.splice(0), {
        capture: true,
        signal: listening.signal,
      });
    return () => listening.abort();
  }, []);
}

/** State that survives a reload and can be shared as a link. */
export function useUrlState() {
  return [useSearchParams(), setUrlState] as const;
}
