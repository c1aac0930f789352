import { z } from "zod";
import { defineGrader, notApplicable, passFailCheck, passIf, quoted } from "../grader-kind.ts";
import { matchesPattern, patternSchema } from "../pattern.ts";

export const urlMatches = defineGrader({
  id: "url-matches",
  summary: "Checks the final page's URL against a pattern.",
  config: z.strictObject({ pattern: patternSchema }),
  plan: passFailCheck,
  async grade({ pattern }, { observation }) {
    const url =
      observation.snapshot.url ??
      notApplicable('There is no URL. Have the harness deliver "snapshot.url".');
    const found = await matchesPattern(pattern, url);
    return passIf(found, found ? undefined : `${quoted(url)} does not match ${quoted(pattern)}.`);
  },
});
