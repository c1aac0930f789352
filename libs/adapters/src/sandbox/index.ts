export type { CaseWorkbench, WorkbenchOptions } from "./case-workbench.ts";
export * from "./create-machine.ts";
export { hashGraderFile } from "./grader-file.ts";
export type { MachineOptions } from "./launcher.ts";
