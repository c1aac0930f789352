import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  // Without this, graphql loads twice: as ESM for our source and as CommonJS for libraries.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  test: {
    include: ["{apps,libs}/*/src/**/*.test.ts", "{e2e,tools}/**/*.test.ts"],
    // Many tests wait on other processes, so a second file at once pays even on two cores.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
