/**
 * Whether the scorecard's own output is shown first. It follows from the result's id, which holds a
 * random one, so nobody can foresee it and it is the same when the person comes back.
 */
export function ownComesFirst(resultId: string): boolean {
  let hash = 0;
  for (const char of resultId) {
    hash = Math.imul(hash ^ char.charCodeAt(0), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash, 0x85ebca6b) < 0;
}

/** The answers to "which is better", each with the label that it gives the scorecard's own output. */
export function pairAnswers(resultId: string): { text: string; label: string }[] {
  const first = ownComesFirst(resultId);
  return [
    { text: "A is better", label: first ? "win" : "loss" },
    { text: "B is better", label: first ? "loss" : "win" },
    { text: "Tie", label: "tie" },
  ];
}
