import { createMachine, type Machine } from "@scorecast/adapters";
import type { Engine } from "../engine.ts";

/** What a worker's operator allows users' code. */
export interface CodeTrust {
  trustCode?: boolean | undefined;
  allowNetwork?: boolean | undefined;
}

export function machineOf({ config }: Engine, trust: CodeTrust = {}): Machine {
  const { mode, env, cacheDir, hiddenDirs, notice } = config;
  const { trustCode = false, allowNetwork = false } = trust;
  return createMachine({ mode, env, cacheDir, hiddenDirs, notice, trustCode, allowNetwork });
}
