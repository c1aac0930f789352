import { CaseWorkbench, type WorkbenchOptions } from "./case-workbench.ts";
import { Launcher, type MachineOptions } from "./launcher.ts";

/** Where a worker runs users' code. */
export interface Machine {
  /** Does no I/O until it is used. */
  workbench(options: WorkbenchOptions): CaseWorkbench;
}

export function createMachine(options: MachineOptions): Machine {
  const launcher = new Launcher(options);
  return { workbench: (forCase) => new CaseWorkbench(launcher, forCase) };
}
