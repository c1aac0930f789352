import { asId } from "@scorecast/core";

/** An id for a dataset, from its file's name. One with no Latin letter gets a number of its own. */
export function idFrom(filename: string): string {
  const stem = filename.replace(/(\.\w+)?(\.gz)?$/i, "");
  const plain = stem.normalize("NFKD").replace(/\p{M}/gu, "");
  if (/[a-z]/i.test(plain) || !/\p{L}/u.test(plain)) return asId(plain) || "dataset";
  const sum = [...plain].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 36 ** 4, 0);
  return `dataset-${sum.toString(36)}`;
}
