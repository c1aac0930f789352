import { limits, markLargeIntegers, nestsDeeperThan, parseJsonText } from "@scorecast/core";

/** Users' own data lies under these keys. Elsewhere a number is a setting, such as a schema's bound. */
const dataKeys =
  /^(vars|body|params|tools|expectedTools|arguments|trace|context|retrieved|output)$/;

/** A parsed request, with the whole numbers that parsing rounded in users' data read again from its text. */
export function withExactIntegers<Parsed>(parsed: Parsed, text: string): Parsed {
  const marked = markLargeIntegers(text);
  if (marked === text || nestsDeeperThan(parsed, limits.requestDepth)) return parsed;
  restore(parsed, parseJsonText(marked));
  return parsed;
}

function restore(rounded: unknown, exact: unknown): void {
  if (!rounded || !exact || typeof rounded !== "object" || typeof exact !== "object") return;
  for (const [key, value] of Object.entries(exact)) {
    if (!Object.hasOwn(rounded, key)) continue;
    if (dataKeys.test(key)) Reflect.set(rounded, key, value);
    else restore(Reflect.get(rounded, key), value);
  }
}
