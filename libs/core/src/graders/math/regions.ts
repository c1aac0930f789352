import type { Algebra } from "./algebra.ts";
import type { MathAnswer } from "./read-math.ts";

interface Span {
  low: number;
  high: number;
  hasLow: boolean;
  hasHigh: boolean;
}
/** A set of real numbers: whether it holds one, and the numbers at which that may change. */
interface Region {
  holds(x: number): boolean;
  edges: number[];
}

const ofSpan = ({ low, high, hasLow, hasHigh }: Span): Region => ({
  holds: (x) => (x > low || (hasLow && x === low)) && (x < high || (hasHigh && x === high)),
  edges: [low, high].filter(Number.isFinite),
});

function regionOf(answer: MathAnswer, algebra: Algebra): Region | undefined {
  if (!("items" in answer)) return undefined;
  if (answer.kind === "tuple" || answer.kind === "set") {
    const edges = answer.items.flatMap((item) =>
      item.kind === "value" ? (algebra.real(item.samples) ?? []) : [],
    );
    if (edges.length < answer.items.length) return undefined;
    if (answer.kind === "set") return { holds: (x) => edges.includes(x), edges };
    const [low = 0, high = 0] = edges;
    if (edges.length !== 2 || low > high) return undefined;
    const [hasLow, hasHigh] = [answer.brackets[0] === "[", answer.brackets[1] === "]"];
    return ofSpan({ low, high, hasLow, hasHigh });
  }
  const parts = answer.items.flatMap((item) => regionOf(item, algebra) ?? []);
  if (parts.length < answer.items.length) return undefined;
  return {
    holds: (x) =>
      answer.kind === "union"
        ? parts.some((part) => part.holds(x))
        : parts.every((part, at) => part.holds(x) === (at === 0)),
    edges: parts.flatMap(({ edges }) => edges),
  };
}

/** Two sets of intervals are equal if they agree at every edge, and between and beyond the edges. */
export function sameRegion(a: MathAnswer, b: MathAnswer, algebra: Algebra): boolean | undefined {
  if (!("items" in a && "items" in b)) return false;
  const [first, second] = [regionOf(a, algebra), regionOf(b, algebra)];
  if (!first || !second) return undefined;
  const edges = [...first.edges, ...second.edges].sort((x, y) => x - y);
  const between = edges.map((edge, at) => (edge + (edges[at + 1] ?? edge)) / 2);
  const probes = [-Number.MAX_VALUE, ...edges, ...between, Number.MAX_VALUE];
  return probes.every((x) => first.holds(x) === second.holds(x));
}
