import { checkNameLengths, limits, parseSpec } from "@scorecast/core";
import { type Actor, type Engine, type RequiredRole, requireRole } from "@scorecast/engine";
import { z } from "zod";

/** A use case that takes and answers plain JSON, for REST and MCP. */
export interface Operation {
  /** Its name as an MCP tool. */
  name: string;
  description: string;
  /** Its REST routes, if it has any. Like `GET /judges/:id`, under `/api`. */
  routes?: string[];
  role: RequiredRole;
  input: z.ZodType;
  run(engine: Engine, actor: Actor, input: unknown): Promise<object>;
}

interface Definition<Input> extends Omit<Operation, "input" | "run"> {
  input: z.ZodType<Input>;
  /** The use case checks the input itself, and `run` gets it as it came. */
  checksItself?: boolean;
  run(engine: Engine, actor: Actor, input: Input): Promise<object>;
}

export function operation<Input>({ run, checksItself, ...facts }: Definition<Input>): Operation {
  return {
    ...facts,
    async run(engine, actor, input) {
      requireRole(actor, facts.role);
      if (!checksItself) checkNameLengths(input);
      return run(engine, actor, checksItself ? (input as Input) : parseSpec(facts.input, input));
    },
  };
}

export const pageFields = {
  first: z.coerce.number().int().min(0).max(limits.pageRows).optional(),
  after: z.string().optional().describe("The endCursor of the page before."),
};
