import { z } from "zod";
import { caseField } from "./case-field.ts";

const id = z.union([z.string().min(1), z.int().transform(String)]);

export const relevant = caseField(z.union([z.array(id), z.record(z.string(), z.number())]), {
  column: {
    wanted: 'a JSON list of ids, or ids with their grades as in {"doc-1": 2}',
    meaning: "The documents that answer the task: a list of ids, or each id with its grade.",
    fromText: (text) => (/^\s*[[{]/.test(text) ? text : text.split(",").map((id) => id.trim())),
  },
});

/** Each judged document's grade. In a plain list, all have the grade 1. */
export function gradesOf(judged: NonNullable<z.infer<typeof relevant>>): Map<string, number> {
  return new Map(Array.isArray(judged) ? judged.map((id) => [id, 1]) : Object.entries(judged));
}
