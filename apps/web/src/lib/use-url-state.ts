import { useSearchParams } from "next/navigation";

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

export const addressWith = (changes: UrlChanges) =>
  location.pathname + withChanges(new URLSearchParams(location.search), changes);

/** Changes the query string in place; an empty value removes a name. `push` adds a Back step. */
export function setUrlState(changes: UrlChanges, options: { push?: boolean } = {}): void {
  const url = addressWith(changes);
  if (options.push) history.pushState(null, "", url);
  else history.replaceState({ openedFrom: history.state?.openedFrom }, "", url);
}

/** State that survives a reload and can be shared as a link. */
export function useUrlState() {
  return [useSearchParams(), setUrlState] as const;
}
