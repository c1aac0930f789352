import type { GraderSpec } from "@scorecast/core";

/** A grader as it is being edited. A setting that cannot be read yet is held as its problem. */
export interface GraderDraft {
  key: number;
  id: string;
  name: string;
  not: boolean;
  config: Record<string, unknown>;
}

let drafts = 0;

export function draftOf({ id, name = "", not, config: given = {} }: GraderSpec): GraderDraft {
  const { not: within, ...config } = given;
  return { key: drafts++, id, name, not: not === true || within === true, config };
}

/** Throws for a setting that cannot be read. */
export function graderInputs(graders: readonly GraderDraft[]) {
  return graders.map(({ id, name, not, config }) => {
    for (const [setting, value] of Object.entries(config)) {
      if (value instanceof Error)
        throw new Error(`The setting ${setting} of ${id} is not valid JSON.`);
    }
    return { id, name: name || null, not: not || null, config };
  });
}
