import { oneLine } from "../report/printable.ts";
import { clearLine, isTerminal, note } from "./output.ts";

const plainLineEveryMs = 5000;

interface Outlook {
  /** What a run is waiting for. How long that takes is not known. */
  waiting?: string | null | undefined;
  /** It may end before its last case. */
  mayStop?: boolean;
}

export interface Progress {
  show(settled: number, total: number, outlook: Outlook): void;
  end(): void;
}

/** A bar on a terminal. In a log: a plain line now and then. */
export function startProgress(): Progress {
  const bar = isTerminal(process.stderr);
  let shownAt = Date.now();
  // A resumed run's earlier cases say nothing about the pace, nor does time spent waiting.
  let start: { at: number; settled: number } | undefined;

  function describe(settled: number, total: number, { waiting, mayStop }: Outlook): string {
    const counts = `${settled}/${total} settled`;
    if (waiting) {
      start = undefined;
      const [gist = ""] = oneLine(waiting).split(/[,.:](?: |$)/);
      return `${counts}. ${gist}`;
    }
    start ??= { at: Date.now(), settled };
    const elapsed = (Date.now() - start.at) / 1000;
    const done = settled - start.settled;
    const left = Math.ceil((elapsed / done) * (total - settled));
    if (done === 0 || elapsed < 2 || left === 0) return counts;
    const time = left < 120 ? `${left} s` : `${Math.round(left / 60)} min`;
    return `${counts}, about ${time} left${mayStop ? " at most" : ""}`;
  }

  return {
    show(settled, total, outlook) {
      const text = describe(settled, total, outlook);
      if (bar) {
        const room = (process.stderr.columns || 80) - 2;
        const width = Math.max(0, Math.min(30, room - text.length));
        const filled = total > 0 ? Math.floor((width * settled) / total) : 0;
        process.stderr.write(
          `${clearLine}${"█".repeat(filled).padEnd(width, "░")} ${text.slice(0, room)}`,
        );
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
