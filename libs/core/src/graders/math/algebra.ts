import type { BigNumber, Complex, MathJsInstance, MathNode } from "mathjs";
import { toExpression } from "./to-expression.ts";

type Scalar = BigNumber | Complex;
/** A formula's values at fixed points: three with positive variables, then four with other signs. */
export type Samples = Scalar[];
const positivePoints = 3;
const points = [0, 1, 2, 3, 4, 5, 6];
/** Far from 0, so that `|x-5|` is not `5-x`. */
const farPoints = [2, 4];

const renamed: Record<string, string> = {
  arcsin: "asin",
  arccos: "acos",
  arctan: "atan",
  ln: "log",
  root: "nthRoot",
  binom: "combinations",
};

/** Compares formulas by their values to 64 digits, which needs no search and so always ends. */
export class Algebra {
  readonly #math: MathJsInstance;

  constructor(math: MathJsInstance) {
    this.#math = math;
  }

  /** Undefined for what is no formula, or is too large to work out. */
  samples(formula: string): Samples | undefined {
    const expression = toExpression(formula);
    if (expression === undefined) return undefined;
    try {
      const tree = this.#math.parse(expression);
      const varies =
        tree.filter((node, path) => path !== "fn" && this.#isVariable(node)).length > 0;
      if (varies) return points.map((point) => this.#value(tree, point));
      const value = this.#value(tree, 0);
      return points.map(() => value);
    } catch {
      return undefined;
    }
  }

  /** Undefined if they agree only for positive variables, or are so large that a 1 would be lost. */
  same(a: Samples, b: Samples): boolean | undefined {
    const differs = a.findIndex((value, at) => !this.#equal(value, b[at] as Scalar));
    if (differs >= 0) return differs < positivePoints ? false : undefined;
    const blurred = [a[0], b[0]].some((value = this.#math.bignumber(0)) => {
      const size = this.#size(value);
      return size.isFinite() && size.gt(this.#math.isBigNumber(value) ? 1e56 : 1e12);
    });
    return blurred ? undefined : true;
  }

  combine(name: "subtract" | "divide" | "multiply", a: Samples, b: Samples): Samples {
    return a.map((value, at) => this.#apply(name, [value, b[at] as Scalar]));
  }

  /** The value of a formula that is one real number. */
  real(samples: Samples): number | undefined {
    const [first] = samples;
    if (!this.#math.isBigNumber(first)) return undefined;
    return samples.every((value) => this.#equal(value, first)) ? first.toNumber() : undefined;
  }

  /** How many of `to` make one `from`: null if they measure different things. */
  factor(from: string, to: string): Samples | null | undefined {
    try {
      const [a, b] = [this.#math.unit(this.#math.bignumber(1), from), this.#math.unit(to)];
      return a.equalBase(b) ? points.map(() => a.toNumeric(to) as BigNumber) : null;
    } catch {
      return undefined;
    }
  }

  #isVariable(node: MathNode): boolean {
    return this.#math.isSymbolNode(node) && !/^(?:pi|e|i|Infinity)$/.test(node.name);
  }

  #equal(a: Scalar, b: Scalar): boolean {
    const math = this.#math;
    if (!this.#size(a).isFinite() || !this.#size(b).isFinite())
      return math.isBigNumber(a) && math.isBigNumber(b) && a.eq(b);
    return this.#size(this.#apply("subtract", [a, b])).isZero();
  }

  #size(value: Scalar): BigNumber {
    const math = this.#math;
    return math.isBigNumber(value) ? value.abs() : math.bignumber(Math.hypot(value.re, value.im));
  }

  /** The library parses; it never runs a user's text, so only arithmetic can happen. */
  #value(node: MathNode, point: number): Scalar {
    const math = this.#math;
    if (math.isConstantNode(node)) return math.bignumber(node.value);
    if (math.isParenthesisNode(node)) return this.#value(node.content, point);
    if (math.isSymbolNode(node)) return this.#symbol(node.name, point);
    if (!math.isOperatorNode(node) && !math.isFunctionNode(node)) throw new Error(node.type);
    const given = typeof node.fn === "string" ? node.fn : node.fn.name;
    const name = given === "log" && node.args.length === 1 ? "log10" : (renamed[given] ?? given);
    const values = node.args.map((argument) => this.#value(argument, point));
    // The time that these take grows with the size of what they are given.
    const most = /^(?:add|subtract|multiply|divide|unary|pow|sqrt|log|abs)/.test(name)
      ? "1e3000"
      : 1000;
    const isSign = name.startsWith("unary");
    if (!isSign && !values.every((value) => this.#size(value).lte(most)))
      throw new RangeError(name);
    const result = this.#apply(name, values);
    const size = this.#size(result);
    const vanished = size.isZero()
      ? name === "pow" && !this.#size(values[0] as Scalar).isZero()
      : size.lt("1e-3000");
    if (!isSign && (vanished || !size.lte("1e3000"))) throw new RangeError(name);
    return result;
  }

  #apply(name: string, values: Scalar[]): Scalar {
    const math = this.#math;
    const exact = values.every((value) => math.isBigNumber(value));
    const operands = exact
      ? values
      : values.map((value) => (math.isBigNumber(value) ? value.toNumber() : value));
    const raw = Reflect.get(math, name)(...operands);
    const result: Scalar = typeof raw === "number" ? math.complex(raw, 0) : raw;
    if (!/^(?:add|subtract|sin|cos|tan|cot)$/.test(name)) return result;
    // What is left when two values cancel is rounding error. Complex numbers have 15 digits.
    const error = this.#size(values[0] as Scalar).times(exact ? 1e-58 : 1e-13);
    return this.#size(result).lte(error) ? math.bignumber(0) : result;
  }

  #symbol(name: string, point: number): Scalar {
    const math = this.#math;
    if (name === "i") return math.complex(0, 1);
    if (name === "Infinity") return math.bignumber(name);
    if (name === "pi" || name === "e") return math.bignumber(math[name]);
    const hash = [...name].reduce(
      (sum, char) => (sum * 131 + char.charCodeAt(0)) % 9973,
      point + 1,
    );
    const near = 0.3 + ((hash ** 2 * (point + 17)) % 9973) / 4001;
    const size = farPoints.includes(point) ? 20 + 4 * near : near;
    // At the last two points, letters that are close in the alphabet differ in sign.
    const negative = point < 5 ? point >= positivePoints : (name.charCodeAt(0) >> (point - 5)) & 1;
    return math.bignumber((negative ? -size : size).toFixed(6));
  }
}

let loaded: Promise<Algebra> | undefined;

export function loadAlgebra(): Promise<Algebra> {
  // The web app shares this library's specs, but never grades.
  loaded ??= import(/* webpackIgnore: true */ "mathjs").then(
    ({ create, all = {} }) => new Algebra(create(all, { number: "BigNumber", precision: 64 })),
  );
  return loaded;
}
