export type { CaseWorkbench, WorkbenchOptions } from "./case-workbench.ts";
export * from "./create-machine.ts";
export type { MachineOptions } from "./launcher.ts";
export { hashGraderFile } from "./run-script.ts";
