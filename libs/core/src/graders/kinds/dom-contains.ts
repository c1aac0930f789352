import { z } from "zod";
import { defineGrader, notApplicable, passFailCheck, passIf, quoted } from "../grader-kind.ts";

export const domContains = defineGrader({
  id: "dom-contains",
  effort: () => "by-size",
  summary: "Checks that the final page's DOM holds some text.",
  config: z.strictObject({ text: z.string().min(1), ignoreCase: z.boolean().optional() }),
  plan: passFailCheck,
  grade({ text, ignoreCase }, { observation }) {
    const dom =
      observation.snapshot.dom ??
      notApplicable('There is no DOM. Have the harness deliver "snapshot.dom".');
    const found = ignoreCase ? dom.toLowerCase().includes(text.toLowerCase()) : dom.includes(text);
    return passIf(found, found ? undefined : `The page does not contain ${quoted(text)}.`);
  },
});
