import { z } from "zod";
import { digitsOf, exactJson } from "../exact-json.ts";
import type { Observation } from "../harness/observation.ts";
import { isRecord } from "../json.ts";

/** A piece of source material that was retrieved, with its id if it has one. */
export type Passage = string | { id: string; text: string };

/** Ids are compared as text, so 7 and "7" are one document. */
function idText(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value) : digitsOf(value);
}

/** Search engines and frameworks each have their own names for a passage's id and text. */
export function passageOf(item: unknown): Passage {
  if (!isRecord(item)) return typeof item === "string" ? item : exactJson(item);
  const { metadata } = item;
  const id = [item.id, item.doc_id, item.document_id, item._id, isRecord(metadata) && metadata.id]
    .map(idText)
    .find(Boolean);
  const text =
    [item.text, item.content, item.page_content, item.pageContent].find(
      (value) => typeof value === "string",
    ) ?? exactJson(item);
  return id === undefined ? text : { id, text };
}

const idOf = (passage: Passage) => (typeof passage === "string" ? undefined : passage.id);

export const passageText = (passage: Passage) =>
  typeof passage === "string" ? passage : passage.text;

export const passagesSchema = z.union([z.string(), z.array(z.unknown().transform(passageOf))]);

/** Each is an id, as text or as a number, or a passage that has one. */
export const retrievedSchema = z.array(
  z.preprocess(
    (item) => idText(item) ?? idOf(passageOf(item)) ?? item,
    z.string("Give an id, as text or a number."),
  ),
);

/** The ids that were retrieved, best first. Undefined if the observation does not say. */
export function retrievedIds({ retrieved, context }: Pick<Observation, "retrieved" | "context">) {
  if (retrieved || !Array.isArray(context)) return retrieved;
  const ids = context.flatMap((passage) => idOf(passage) ?? []);
  return ids.length === context.length ? ids : undefined;
}
