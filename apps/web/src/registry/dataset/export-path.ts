import { href } from "../../lib/use-url-state.ts";

export const exportPath = (name: string, version: string, format: "csv" | "jsonl") =>
  href(`/api/datasets/${name}/versions/${encodeURIComponent(version)}/cases`, { format });
