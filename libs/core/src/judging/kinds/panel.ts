import { z } from "zod";
import { refSchema, unitSchema } from "../../parsing/common.ts";
import { formatRef, parseSelection } from "../../parsing/refs.ts";
import { defineScorer } from "../../scorers/scorer-kind.ts";
import { type Cause, type MeasuredScore, type Score, unmeasured } from "../../scores/score.ts";
import { reaches } from "../verdict-scores.ts";

const unanimous = "unanimous";

const config = z.strictObject({
  judges: z
    .array(refSchema)
    .min(2, "A panel needs two judges or more.")
    .max(25)
    .refine(
      (refs) =>
        new Set([unanimous, ...refs.map((ref) => parseSelection(formatRef(ref)).id)]).size >
        refs.length,
      `Each member needs an id of its own, other than "${unanimous}". Rename one, as in "quality@1.0.0 as old".`,
    )
    .describe("A panel's members. Each is a ref, and may end in `as <id>`."),
  combine: z.enum(["majority", "mean", "all", "any"]).optional().describe("Left out: majority."),
  passThreshold: unitSchema.optional(),
});

/** How many of `count` members must pass. An even split is no majority. */
const passesNeeded = {
  majority: (count: number) => Math.floor(count / 2) + 1,
  all: (count: number) => count,
  any: () => 1,
};

export const panel = defineScorer({
  id: "panel",
  summary: "Combines the scores of several judges.",
  config,
  check: ({ combine, passThreshold }) => ({
    warnings: [],
    issues:
      passThreshold === undefined || combine === "mean"
        ? []
        : [
            {
              path: "passThreshold",
              message: 'Only "combine: mean" has a threshold. Remove it, or set it on the members.',
            },
          ],
  }),
  members: ({ judges }) => judges.map((ref) => ({ judge: formatRef(ref) })),
  metrics: ({ metric, config: { combine } }) => [
    {
      metric,
      kind: combine === "mean" ? "NUMERIC" : "PASS_FAIL",
      unit: "RATIO",
      authority: "judge",
    },
    {
      metric: `${metric}:${unanimous}`,
      kind: "PASS_FAIL",
      unit: "RATIO",
      authority: "none",
      parent: metric,
      question: null,
    },
  ],
  // Its members' identities are added to this, so their names and versions do not count.
  identity: ({ config: { combine = "majority", passThreshold = 0.5 } }) => [
    "panel",
    combine,
    passThreshold,
  ],
  prepare: ({ metric, members, config: { combine = "majority", passThreshold = 0.5 } }) => ({
    async run({ earlier }) {
      const votes = earlier.filter((score) =>
        members.some((member) => member.metric === score.metric),
      );
      const cast = votes.filter(isCast);
      const passes = cast.filter(({ pass }) => pass).length;
      const open = members.length - cast.length;
      const reason = describe(metric, votes);
      const unknown = (name: string) => unmeasured(name, whyOpen(votes));
      const decided = (name: string, pass: boolean, value = Number(pass)): Score => ({
        metric: name,
        status: "MEASURED",
        value,
        pass,
        reason,
      });

      function combined(): Score {
        if (combine === "mean") {
          const mean = Number(
            (cast.reduce((sum, { value }) => sum + value, 0) / cast.length).toPrecision(15),
          );
          return open > 0 ? unknown(metric) : decided(metric, reaches(mean, passThreshold), mean);
        }
        const needed = passesNeeded[combine](members.length);
        if (passes >= needed || passes + open < needed) return decided(metric, passes >= needed);
        // The other votes put the case here. Excused from coverage, it would bend the rate unseen.
        const cause = whyOpen(votes);
        return cause.code === "NOT_APPLICABLE" && cast.length > 0
          ? unmeasured(metric, {
              code: "UNSUPPORTED",
              reason: `The panel's result depends on a member that could not vote. ${cause.reason}`,
            })
          : unknown(metric);
      }
      // Only full panels count here: with a member missing, a split would show and agreement never.
      const agreement = `${metric}:${unanimous}`;
      const agreed = passes === 0 || passes === members.length;
      return {
        scores: [
          combined(),
          open > 0 ? unknown(agreement) : { ...decided(agreement, agreed), reason: undefined },
        ] as Score[],
      };
    },
  }),
});

function isCast(score: Score): score is MeasuredScore {
  return score.status === "MEASURED" && score.pass !== undefined;
}

function describe(metric: string, votes: readonly Score[]): string {
  const sides = { Passed: true, Failed: false, "Not measured": undefined };
  return Object.entries(sides)
    .flatMap(([side, pass]) => {
      const named = votes.filter((vote) => (isCast(vote) ? vote.pass : undefined) === pass);
      const ids = named.map((vote) => vote.metric.slice(metric.length + 1));
      return ids.length > 0 ? `${side}: ${ids.join(", ")}.` : [];
    })
    .join(" ");
}

/** A member's own cause. One that a user can mend comes before one that does not apply. */
function whyOpen(votes: readonly Score[]): Cause {
  const causes = votes.flatMap((vote): Cause | [] => {
    if (vote.status !== "MEASURED") return vote;
    const reason = `${vote.metric} neither passes nor fails an output, so it cannot vote. Take it off the panel.`;
    return isCast(vote) ? [] : { code: "UNSUPPORTED", reason };
  });
  return causes.find(({ code }) => code !== "NOT_APPLICABLE") ?? (causes[0] as Cause);
}
