export { runHarnessLocally } from "@scorecast/engine";
