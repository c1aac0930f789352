import { closest, distance } from "fastest-levenshtein";

/** The known word that `word` is most likely a slip for, if any is close enough. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || word.length > 200) return undefined;
  const lowered = known.map((candidate) => candidate.toLowerCase());
  const best = closest(word.toLowerCase(), lowered);
  const close = distance(word.toLowerCase(), best) <= Math.max(2, Math.floor(best.length / 2));
  return close ? known[lowered.indexOf(best)] : undefined;
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(word: string, known: readonly string[]): string {
  const match = nearest(word, known);
  return match === undefined ? "" : ` Did you mean "${match}"?`;
}

/** A sentence to append when an id was not found, and it can be encoded in two ways that look alike. */
export function accentsHint(id: string): string {
  return id.normalize("NFC") === id.normalize("NFD")
    ? ""
    : " If an id looks right, the two files may encode its accents differently (Unicode NFC and NFD).";
}
