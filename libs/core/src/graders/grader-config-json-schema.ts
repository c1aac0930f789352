import { z } from "zod";
import type { GraderKind } from "./grader-kind.ts";

export function graderConfigJsonSchema({ config }: GraderKind): unknown {
  return z.toJSONSchema(config, { io: "input", unrepresentable: "any" });
}
