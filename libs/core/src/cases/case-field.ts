import type { z } from "zod";

/** All that Scorecast knows of a case's field, beside its schema. */
export interface CaseFieldTraits<Value = unknown> {
  /** What a harness gets of it. Two cases that differ in this are not the same case. */
  toHarness?(value: Value): unknown;
  /** With this, a table's column of the same name can fill it. A cell holds it as JSON. */
  column?: {
    /** Ends the sentence "The column must be…". */
    wanted: string;
    /** With this, `fields` can name its column. */
    meaning?: string;
    /** Reads a cell that is not JSON. */
    fromText?(text: string): unknown;
    /**
     * Only for fields that 0.1.0 had: a column with such values is taken, and refused where it is
     * wrong. A later field takes only values that fit its schema, so no table stops loading.
     */
    claims?(value: unknown): boolean;
  };
}

export const caseFieldTraits = new WeakMap<z.ZodType, CaseFieldTraits>();

/** An optional field of a case. List it in `caseSpecSchema`. */
export function caseField<Schema extends z.ZodType>(
  schema: Schema,
  traits: CaseFieldTraits<z.output<Schema>>,
) {
  const field = schema.optional();
  caseFieldTraits.set(field, traits);
  return field;
}
