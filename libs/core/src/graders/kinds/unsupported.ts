import { z } from "zod";
import { NotMeasured } from "../../scores/score.ts";
import { defineGrader, passFailCheck, quoted } from "../grader-kind.ts";

export const unsupported = defineGrader({
  id: "unsupported",
  effort: () => "slight",
  summary: "Stands for an imported check that Scorecast cannot make. It always skips.",
  config: z.strictObject({ check: z.string().describe("The check, as its file wrote it.") }),
  plan: passFailCheck,
  grade({ check }) {
    throw new NotMeasured(
      "UNSUPPORTED",
      `Scorecast cannot make the imported check ${quoted(check)}. Remove it from the case, and put a grader or a judge in its place.`,
    );
  },
});
