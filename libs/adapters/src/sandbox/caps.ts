const MiB = 1024 * 1024;

/** Time and output are capped for every process, the rest in the sandbox. */
export const caps = {
  graderSec: 60,
  harnessSec: 300,
  setupSec: 600,
  stdoutBytes: 8 * MiB,
  /** Logs may be long, and only their end is kept. */
  stderrBytes: 64 * MiB,
  memoryBytes: 2048 * MiB,
  /** Threads count too. */
  processes: 256,
  fileBytes: 256 * MiB,
  folderBytes: 4096 * MiB,
  tmpBytes: 256 * MiB,
} as const;

export const inMiB = (bytes: number) => `${bytes / MiB} MiB`;
