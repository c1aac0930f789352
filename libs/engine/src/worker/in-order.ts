/** Lets those who arrive in one turn of the event loop go on by rank, the lowest first. */
export function inOrder(): (rank: number) => Promise<void> {
  const waiting: { rank: number; go(): void }[] = [];
  function release(): void {
    for (const { go } of waiting.splice(0).sort((a, b) => a.rank - b.rank)) go();
  }
  return (rank) =>
    new Promise((go) => {
      if (waiting.push({ rank, go }) === 1) setImmediate(release);
    });
}
