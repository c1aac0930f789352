import { countOf } from "./statistics/format.ts";

export type LabelChangeKind = "SET" | "WITHDRAW" | "UNDO";

/** What became of a label that a change of each kind ended. */
export const labelEndings = { SET: "replaced", WITHDRAW: "withdrawn", UNDO: "undone" } as const;

export function describeLabelChange(change: {
  kind: LabelChangeKind;
  question: string | null;
  caseId: string | null;
  stored: number;
  ended: number;
}): string {
  const { kind, question, caseId, stored, ended } = change;
  const about = `${question === null ? "" : ` for ${question}`}${caseId === null ? "" : ` on case ${caseId}`}`;
  if (kind === "WITHDRAW") return `Withdrew ${countOf(ended, "label")}${about}`;
  if (kind === "UNDO")
    return `Undid a change${about}: ${countOf(ended, "label")} taken away, ${stored} brought back`;
  if (stored === 0) return "Marked labels as a random sample";
  return `Gave ${countOf(stored, "label")}${about}${ended > 0 ? `, in place of ${ended}` : ""}`;
}
