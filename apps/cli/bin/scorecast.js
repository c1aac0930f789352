#!/usr/bin/env node
import module from "node:module";

// From Node 22 on, this keeps compiled code between runs.
module.enableCompileCache?.();

const main = new URL("../../../dist/main.js", import.meta.url);
await import(main).catch((error) => {
  if (error.url !== main.href) throw error;
  console.error("Scorecast is not built yet. Run: npm run build");
  process.exitCode = 2;
});
