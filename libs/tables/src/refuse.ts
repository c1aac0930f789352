import { InvalidSpec, limits } from "@scorecast/core";

/** `place` is a file's name, with the line where there is one. */
export function refuse(place: string, message: string): never {
  throw InvalidSpec.at("", `${place}: ${message}`);
}

export const mebibytes = (bytes: number) => `${(bytes / 2 ** 20).toLocaleString("en")} MiB`;

export const quoted = (names: readonly string[]) =>
  names
    .slice(0, 30)
    .map((name) => JSON.stringify(name.slice(0, 80)))
    .join(", ") + (names.length > 30 ? ", …" : "");

export const tooDeep = `This is nested more than ${limits.jsonDepth} deep. Flatten it.`;

export function checkRowSize(place: string, text: string, remedy = "Shorten it."): void {
  // A character takes three bytes at most, so short rows need no counting.
  if (text.length * 3 > limits.caseBytes && Buffer.byteLength(text) > limits.caseBytes)
    refuse(place, `This row is over the limit of ${mebibytes(limits.caseBytes)}. ${remedy}`);
}
