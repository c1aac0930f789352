import { Equal, TrendingDown, TrendingUp } from "lucide-react";
import type { Difference } from "./comparison.ts";

const level = { tone: "neutral", icon: Equal } as const;

const conclusions = {
  BETTER: { tone: "pass", icon: TrendingUp, words: "Better", headline: "The candidate is better" },
  WORSE: { tone: "fail", icon: TrendingDown, words: "Worse", headline: "The candidate is worse" },
  UNCLEAR: { ...level, words: "No clear difference", headline: "The change may be chance" },
} as const;

export function conclusionOf({ conclusion, pValue, improved, regressed }: Difference) {
  if (pValue === null)
    return { ...level, words: "Not compared", headline: "No verdicts to compare" };
  if (improved + regressed === 0)
    return { ...level, words: "No difference", headline: "The verdicts are the same" };
  return conclusions[conclusion];
}
