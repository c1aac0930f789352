import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// Loading the libraries anew for each file would take longer than most of these files' tests.
const sharing = ["libs/{core,engine,graphql,store,tables}/src/**/*.test.ts"];
// These add a kind to a list, which other files must not see.
const changing = ["libs/engine/src/judging/new-*.test.ts"];

export default defineConfig({
  // Without this, graphql loads twice: as ESM for our source and as CommonJS for libraries.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  test: {
    // Many tests wait on other processes, so three files at once pay even on two cores.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 10_000 } },
    projects: [
      {
        extends: true,
        test: { name: "libs", include: sharing, exclude: changing, isolate: false },
      },
      {
        extends: true,
        test: {
          name: "isolated",
          include: [
            "{apps/*,libs/adapters,libs/client}/src/**/*.test.ts",
            "{e2e,tools}/**/*.test.ts",
            ...changing,
          ],
        },
      },
    ],
  },
});
