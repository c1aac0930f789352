import { addressWith, setAddress, setUrlState, type UrlChanges } from "./use-url-state.ts";

/** Opens a drawer by its parameters. That is one Back step, however many items it then shows. */
export function openItem(item: UrlChanges): void {
  const openedFrom = addressWith({});
  if (closed(item) === openedFrom) setAddress("pushState", addressWith(item), openedFrom);
  else setUrlState(item);
}

/** Takes that step back, unless the address has changed in some other way since. */
export function closeItem(...names: string[]): void {
  const item = Object.fromEntries(names.map((name) => [name, null]));
  const { openedFrom } = history.state ?? {};
  // At once, as going back takes a moment, and so that a second Esc cannot go back again.
  setAddress("replaceState", closed(item));
  if (closed(item) === openedFrom) history.back();
}

const closed = (item: UrlChanges) =>
  addressWith(Object.fromEntries(Object.keys(item).map((name) => [name, null])));
