import { groupBy } from "@scorecast/core";
import { type LabelRow, outputKeyText } from "@scorecast/store";
import type { Actor } from "../access/actor.ts";

export type Author = Pick<LabelRow, "author" | "owner" | "held">;

/** The actor, unless they enter labels under somebody else's name. */
export function authorOf(actor: Actor, name?: string | null): Author {
  return name == null || name === actor.name
    ? { author: actor.name, owner: actor.id, held: true }
    : { author: name, owner: "", held: false };
}

/** Names repeat and change, so they decide only where there is no owner to go by. */
export function sameAuthor(a: Author, b: Author): boolean {
  return a.held && b.held ? a.owner === b.owner : a.author === b.author;
}

export const isOwnLabel = (actor: Actor, label: Author) => sameAuthor(authorOf(actor), label);

/** One person who is typed in two ways would agree, or tie, with themselves. */
export function spellingWarnings(given: readonly Author[], existing: readonly Author[]): string[] {
  const names = new Set(given.map(({ author }) => author));
  const plain = (name: string) =>
    name
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s\p{P}]/gu, "");
  const all = new Set([...existing.map(({ author }) => author), ...names]);
  return [...groupBy([...all], plain).values()]
    .filter((alike) => alike.length > 1 && alike.some((name) => names.has(name)))
    .slice(0, 5)
    .map(
      ([one, other]) =>
        `"${one}" and "${other}" count as two authors. If they are one, keep to one spelling, and withdraw any labels under the other.`,
    );
}

/** An author has one label for one question about one output. */
export const answerKey = (label: Parameters<typeof outputKeyText>[0] & { question: string }) =>
  JSON.stringify([label.question, outputKeyText(label)]);
