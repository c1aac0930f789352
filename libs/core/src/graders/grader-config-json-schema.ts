import { z } from "zod";
import type { ScorerKind } from "../scorers/scorer-kind.ts";

export function graderConfigJsonSchema({ config }: ScorerKind): unknown {
  return z.toJSONSchema(config, { io: "input", unrepresentable: "any" });
}
