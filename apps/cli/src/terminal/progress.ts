import { clearLine, isTerminal, note } from "./output.ts";

const plainLineEveryMs = 5000;

export interface Progress {
  show(settled: number, total: number): void;
  end(): void;
}

/** A bar on a terminal. In a log: a plain line now and then. */
export function startProgress(): Progress {
  const startedAt = Date.now();
  const bar = isTerminal(process.stderr);
  let shownAt = startedAt;
  // A resumed run's earlier cases say nothing about the pace.
  let settledAtStart: number | undefined;

  function describe(settled: number, total: number): string {
    settledAtStart ??= settled;
    const elapsed = (Date.now() - startedAt) / 1000;
    const done = settled - settledAtStart;
    const left = Math.ceil((elapsed / done) * (total - settled));
    const counts = `${settled}/${total} settled`;
    if (done === 0 || elapsed < 2 || left === 0) return counts;
    return `${counts}, about ${left < 120 ? `${left} s` : `${Math.round(left / 60)} min`} left`;
  }

  return {
    show(settled, total) {
      const text = describe(settled, total);
      if (bar) {
        const width = Math.max(0, Math.min(30, (process.stderr.columns || 80) - text.length - 2));
        const filled = total > 0 ? Math.floor((width * settled) / total) : 0;
        process.stderr.write(`${clearLine}${"█".repeat(filled).padEnd(width, "░")} ${text}`);
      } else if (Date.now() - shownAt >= plainLineEveryMs) {
        shownAt = Date.now();
        note(text);
      }
    },
    end() {
      if (bar) process.stderr.write(clearLine);
    },
  };
}
