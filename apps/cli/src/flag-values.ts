import { InvalidArgumentError } from "commander";

function numberWhere(valid: (value: number) => boolean, remedy: string) {
  return (text: string): number => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (!Number.isFinite(value) || !valid(value)) throw new InvalidArgumentError(remedy);
    return value;
  };
}

export const count = numberWhere(
  (value) => Number.isInteger(value) && value >= 1 && value < 2 ** 31,
  "Give a whole number from 1 up.",
);

export const seed = numberWhere(
  (value) => Number.isInteger(value) && value >= 0 && value < 2 ** 31,
  "Give a whole number from 0 to 2147483647.",
);

export const trial = numberWhere(
  (value) => Number.isInteger(value) && value >= 0 && value < 2 ** 31,
  "Give a whole number. Trials count from 0.",
);

export const dollars = numberWhere((value) => value > 0, "Give an amount above 0, such as 2.50.");

export const kappa = numberWhere((value) => Math.abs(value) <= 1, "Give a number from -1 to 1.");

export const port = numberWhere(
  (value) => Number.isInteger(value) && value >= 0 && value <= 65_535,
  "Give a port up to 65535, or 0 for any free one.",
);

export const repeated = (text: string, earlier: string[] = []) => [...earlier, text];

/** Cases mostly wait for a model or a harness, so a worker takes many more than it has cores. */
export const defaultSlots = 64;

/** In the reader's time zone, unless it names another. */
export function instant(text: string): string {
  const [, day, time = "00:00"] = /^(\d{4}-\d\d-\d\d)(?:[T ](.+))?$/.exec(text.trim()) ?? [];
  const date = new Date(`${day}T${time}`);
  if (Number.isNaN(date.getTime()))
    throw new InvalidArgumentError(
      "Give a day or a time, such as 2030-01-31 or 2030-01-31T12:00Z.",
    );
  return date.toISOString();
}
