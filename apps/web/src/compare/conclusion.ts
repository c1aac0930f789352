import { Equal, TrendingDown, TrendingUp } from "lucide-react";
import type { Difference } from "./comparison.ts";

const conclusions = {
  BETTER: { tone: "pass", icon: TrendingUp, words: "Better" },
  WORSE: { tone: "fail", icon: TrendingDown, words: "Worse" },
  UNCLEAR: { tone: "neutral", icon: Equal, words: "No clear difference" },
} as const;

export function conclusionOf({ conclusion, pValue, improved, regressed }: Difference) {
  if (pValue === null) return { ...conclusions.UNCLEAR, words: "Not compared" };
  if (improved + regressed === 0) return { ...conclusions.UNCLEAR, words: "No difference" };
  return conclusions[conclusion];
}
