import { z } from "zod";
import { toolCallNames } from "../evidence.ts";
import { defineGrader, passFailCheck, passIf } from "../grader-kind.ts";

const listed = (names: string[]) =>
  names.length === 0 ? "none" : names.slice(0, 30).join(", ") + (names.length > 30 ? ", …" : "");

export const toolCalls = defineGrader({
  id: "tool-calls",
  summary: "Checks that the trace holds the expected tool calls.",
  config: z
    .strictObject({
      expected: z.array(z.string().min(1)).describe("Tool names. One named twice needs two calls."),
      mode: z.enum(["subset", "in-order", "exact"]).optional(),
    })
    .refine(({ expected, mode }) => expected.length > 0 || mode === "exact", {
      path: ["expected"],
      message: 'Name at least one tool. To check that none is called, add mode: "exact".',
    }),
  ignoresAnswer: true,
  plan: passFailCheck,
  grade({ expected, mode = "subset" }, { observation }) {
    const called = toolCallNames(observation);
    const missing = [...expected];
    for (const name of called) {
      const at = missing.indexOf(name);
      if (at === 0 || (at > 0 && mode === "subset")) missing.splice(at, 1);
    }
    if (missing.length === 0 && (mode !== "exact" || called.length === expected.length))
      return passIf(true);
    return passIf(false, `Expected (${mode}): ${listed(expected)}. Called: ${listed(called)}.`);
  },
});
