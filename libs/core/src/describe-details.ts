import { isRecord } from "./json.ts";

/** An audit entry's details on one line, such as `from 1.0.0, to 1.1.0`. */
export function describeDetails(details: unknown): string {
  return Object.entries(isRecord(details) ? details : {})
    .map(([name, value]) => {
      const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
      const parts = [value ?? []]
        .flat()
        .map((part) => (isRecord(part) ? JSON.stringify(part) : part));
      return `${words} ${parts.join(" ") || "none"}`;
    })
    .join(", ");
}
