import { z } from "zod";

/** The parts of a path inside a case's folder, or undefined for one that could lead out of it. */
export function folderPathParts(path: string): string[] | undefined {
  const parts = path.split("/").filter((part) => part !== "" && part !== ".");
  const escapes = path.startsWith("/") || path.includes("\0") || parts.includes("..");
  return escapes || parts.length === 0 ? undefined : parts;
}

export const folderPathSchema = z
  .string()
  .refine(folderPathParts, 'Use a path inside the folder: relative, and without "..".');

export const folderFilesSchema = z.record(folderPathSchema, z.string());
