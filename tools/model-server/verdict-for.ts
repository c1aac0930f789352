import type { ModelCall } from "./script.ts";

/**
 * A valid verdict for the criteria that the prompt's instruction asks for. `score` is from 0 to 1,
 * for all criteria or by id, and is put on each one's own scale or labels.
 */
export function verdictFor(
  { prompt }: Pick<ModelCall, "prompt">,
  score: number | Record<string, number> = 1,
): string {
  const shareOf = (id: string) => (typeof score === "number" ? score : (score[id] ?? 1));
  const start = prompt.lastIndexOf("Reply with one JSON object");
  const instruction = prompt.slice(start);
  // A harness gets this reply too, and a verdict that repeats the graded output would be invalid.
  const reason = start < 0 ? "A scripted answer." : "A scripted ruling.";
  const lines = instruction.matchAll(/^ {2}"([\w.-]+)": \{"reason": <[^>]*>, (.*)$/gm);
  const criteria = [...lines].map(([, id = "", form = ""]) => [
    id,
    ruling(form, shareOf(id), reason),
  ]);
  return JSON.stringify(
    criteria.length > 0
      ? { criteria: Object.fromEntries(criteria) }
      : ruling("", shareOf(""), reason),
  );
}

function ruling(form: string, share: number, reason: string): object {
  const listed = /^"label": <one of (.*)>/.exec(form)?.[1];
  if (listed) {
    // The prompt lists labels from the lowest value to the highest.
    const labels: string[] = JSON.parse(`[${listed}]`);
    return { reason, label: labels[Math.round(share * (labels.length - 1))] };
  }
  const [, min = 0, max = 1] = (/from (\S+) to ([^,]+)/.exec(form) ?? []).map(Number);
  return { reason, score: min + share * (max - min), pass: share >= 0.5 };
}
