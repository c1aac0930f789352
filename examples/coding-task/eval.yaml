# yaml-language-server: $schema=../../schema/eval-file.schema.json
# Each case is a small repository with a bug. The agent edits it; then tests that it never saw
# are laid down and run, in the sandbox where there is one.

datasets:
  - id: small-bugs
    cases:
      - id: sum
        task: sum() returns NaN. Repair it.
        env:
          kind: repo
          files:
            sum.mjs: |
              export function sum(items) {
                let total = 0;
                for (let i = 0; i <= items.length; i++) total += items[i];
                return total;
              }
        graders:
          - id: tests-pass
            config:
              command: [node, check.mjs]
              files:
                check.mjs: |
                  import assert from "node:assert";
                  import { sum } from "./sum.mjs";
                  assert.equal(sum([1, 2, 3]), 6);
      - id: smallest
        task: smallest([10, 9]) returns 10. Repair it.
        env:
          kind: repo
          files:
            smallest.mjs: |
              export const smallest = (items) => [...items].sort()[0];
        graders:
          - id: tests-pass
            config:
              command: [node, check.mjs]
              files:
                check.mjs: |
                  import assert from "node:assert";
                  import { smallest } from "./smallest.mjs";
                  assert.equal(smallest([10, 9]), 9);
      - id: leap-year
        task: isLeap(1900) returns true. Repair it.
        env:
          kind: repo
          files:
            leap.mjs: |
              export const isLeap = (year) => year % 4 === 0;
        graders:
          - id: tests-pass
            config:
              command: [node, check.mjs]
              files:
                check.mjs: |
                  import assert from "node:assert";
                  import { isLeap } from "./leap.mjs";
                  assert.deepEqual([1900, 2000, 2024].map(isLeap), [false, true, true]);

harnesses:
  - { id: repairer, kind: command, command: [node, "{{dir}}/agent.js", "{{task}}"] }

run:
  name: small bugs
