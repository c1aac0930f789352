import { defineConfig } from "vitest/config";
import suite from "../../vitest.config.ts";

const hour = 3_600_000;

export default defineConfig({
  resolve: suite.resolve,
  test: {
    include: ["e2e/models/*.models.ts"],
    maxWorkers: 1,
    testTimeout: hour,
    hookTimeout: hour,
  },
});
