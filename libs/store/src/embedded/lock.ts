import { once } from "node:events";
import {
  existsSync,
  linkSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { basename, join } from "node:path";
import { holdLease, requireLapsed, watchLease } from "./lease.ts";

/*
 * The lock is a series of files in the data folder, `lock.1`, `lock.2`, …, of which the highest
 * counts. It names the owner's socket folder. The owner is alive for as long as the socket there
 * answers, which the kernel ends with the process, so no crash leaves a lock to be removed.
 */
interface Claim {
  sockets: string;
  /** Tells a copy of the data folder from the folder itself. */
  inode: number;
  pid?: number;
}

export interface Ownership {
  role: "owner";
  /** Lets in the processes that wait to join, and those that come later. */
  admit(): void;
  /** Resolves when all of them have left. From then on nobody is let in. */
  drain(onWaiting?: (others: number) => void): Promise<void>;
  release(): void;
}

export interface Membership {
  role: "guest";
  /** The owner's socket folder. */
  sockets: string;
  /** Holds the owner for as long as it is open, and closes if the owner dies. */
  line: Socket;
}

/** Becomes the data folder's one owner, or the guest of the process that is. */
export async function ownOrJoin(
  dataDir: string,
  sockets: string,
  onSilentOwner: (pid: number | undefined) => void,
): Promise<Ownership | Membership> {
  const mine: Claim = { sockets, inode: statSync(dataDir).ino, pid: process.pid };
  const ownership = await openLockSocket(sockets);
  try {
    for (;;) {
      const last = Math.max(0, ...lockNumbers(dataDir));
      const claim = readClaim(dataDir, last);
      const line = claim?.inode === mine.inode && (await connectToOwner(claim.sockets));
      if (claim && line) {
        line.once(
          "close",
          watchLease(join(dataDir, `lock.${last}`), () => onSilentOwner(claim.pid)),
        );
        if (!(await admitted(line))) continue;
        ownership.release();
        return { role: "guest", sockets: claim.sockets, line };
      }
      const outOfSight = claim?.inode === mine.inode && !existsSync(join(claim.sockets, "lock"));
      if (outOfSight) await requireLapsed(join(dataDir, `lock.${last}`));
      if (!takeNumber(dataDir, last + 1, mine)) continue;
      const endLease = holdLease(join(dataDir, `lock.${last + 1}`));
      return {
        ...ownership,
        release() {
          endLease();
          ownership.release();
        },
      };
    }
  } catch (error) {
    ownership.release();
    throw error;
  }
}

function lockNumbers(dataDir: string): number[] {
  return readdirSync(dataDir).flatMap(
    (name) => /^lock\.(\d+)$/.exec(name)?.slice(1).map(Number) ?? [],
  );
}

function readClaim(dataDir: string, number: number): Claim | undefined {
  try {
    return JSON.parse(readFileSync(join(dataDir, `lock.${number}`), "utf8"));
  } catch (error) {
    // Emptied by an owner that has left, or replaced by a higher one a moment ago.
    if (error instanceof SyntaxError || codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

function takeNumber(dataDir: string, number: number, claim: Claim): boolean {
  const draft = join(dataDir, `${basename(claim.sockets)}.draft`);
  writeFileSync(draft, JSON.stringify(claim));
  try {
    // A link appears whole, and fails if the name is taken.
    linkSync(draft, join(dataDir, `lock.${number}`));
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(draft);
  }
  // A process that stalled can take a number that has since been used and cleared away.
  const others = lockNumbers(dataDir).filter((other) => other !== number);
  if (others.some((other) => other > number)) return false;
  for (const other of others) rmSync(join(dataDir, `lock.${other}`), { force: true });
  return true;
}

async function connectToOwner(sockets: string): Promise<Socket | undefined> {
  const line = connect(join(sockets, "lock"));
  try {
    await once(line, "connect");
    return line.on("error", () => line.destroy());
  } catch (error) {
    if (["ECONNREFUSED", "ECONNRESET", "ENOENT"].includes(codeOf(error))) return undefined;
    throw error;
  }
}

/** False when the owner went away first. */
function admitted(line: Socket): Promise<boolean> {
  return new Promise((resolve) => {
    line.once("data", () => resolve(true)).once("close", () => resolve(false));
  });
}

async function openLockSocket(sockets: string): Promise<Ownership> {
  const guests = new Set<Socket>();
  let admitting = false;
  const server = createServer((guest) => {
    guests.add(guest);
    guest.on("error", () => guest.destroy()).resume();
    guest.on("close", () => {
      guests.delete(guest);
      server.emit("left");
    });
    if (admitting) guest.write("\n");
  });
  await once(server.listen(join(sockets, "lock")), "listening");
  return {
    role: "owner",
    admit() {
      admitting = true;
      for (const guest of guests) guest.write("\n");
    },
    async drain(onWaiting) {
      if (guests.size > 0) onWaiting?.(guests.size);
      while (guests.size > 0) await once(server, "left");
      admitting = false;
    },
    release() {
      server.close();
      for (const guest of guests) guest.destroy();
    },
  };
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}
