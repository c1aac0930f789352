export { type CaseWorkbench, createMachine, type Machine } from "./case-workbench.ts";
export type { MachineOptions } from "./launcher.ts";
export { hashGraderFile } from "./run-script.ts";
