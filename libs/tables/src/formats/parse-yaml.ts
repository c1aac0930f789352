import { limits } from "@scorecast/core";
import {
  Composer,
  type Document,
  type ErrorCode,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
} from "yaml";
import { mebibytes, tooDeep } from "../refuse.ts";
import { isObject, Written } from "../written.ts";

export interface Position {
  line: number;
  column: number;
}

/** YAML is parsed whole, at many times its size in memory. Aliases count as what they stand for. */
export const YAML_BYTES = 2 * limits.caseBytes;
export const yamlTooLarge = `It is over the limit of ${mebibytes(YAML_BYTES)} for YAML, aliases expanded. Keep large datasets in JSON Lines or CSV.`;

/** The parser holds about 400 bytes for each token, so a small file of short ones is heavy too. */
const YAML_TOKENS = 1_000_000;
const TOO_MANY =
  "It has more values than YAML can be read with. Keep large datasets in JSON Lines or CSV.";

const QUOTE_IT = "Put quotes around text that holds a colon or starts with a symbol.";
const remedies: Partial<Record<ErrorCode, string>> = {
  NON_STRING_KEY: 'A key must be text. Put quotes around a template, as in "{{task}}".',
  TAG_RESOLVE_FAILED: 'Put quotes around text that starts with "!".',
};

/** These set off many faults, none of which names them, and an editor does not show them. */
const invisibleCauses: [RegExp, string][] = [
  [/^ *\t/m, "YAML cannot be indented with tabs. Use spaces."],
  [/(^ *|[:-])\u00a0/m, "This line has a no-break space. Type an ordinary space in its place."],
];

class Refusal extends Error {
  readonly offset: number;

  constructor(at: Pick<Node, "range"> | number, message: string) {
    super(message);
    this.offset = typeof at === "number" ? at : (at.range?.[0] ?? 0);
  }
}

/** The library's own steps, watched: it recurses, and running out of stack can end the process. */
function compose(text: string, lineCounter: LineCounter): Document.Parsed | undefined {
  const parser = new Parser(lineCounter.addNewLine);
  function* tokens() {
    let count = 0;
    lineCounter.addNewLine(0);
    for (const lexeme of new Lexer().lex(text)) {
      yield* parser.next(lexeme);
      if (++count > YAML_TOKENS) throw new Refusal(parser.offset, TOO_MANY);
      // The stack also holds the document and the scalar being read.
      if (parser.stack.length > limits.jsonDepth + 2) throw new Refusal(parser.offset, tooDeep);
    }
    yield* parser.end();
  }
  // The library's check for repeated keys takes quadratic time, so `toData` makes it.
  const composer = new Composer({ schema: "core", stringKeys: true, uniqueKeys: false });
  const [first, second] = composer.compose(tokens(), true, text.length);
  if (!second) return first;
  throw new Refusal(second, 'A second document starts here. Remove the "---", or split the file.');
}

function syntaxFaults({ errors, warnings }: Document.Parsed) {
  const unknownTags = warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED");
  return [...errors, ...unknownTags].map(({ code, message, pos }) => ({
    offset: pos[0],
    message: remedies[code] ?? `${message}. Check the indentation and brackets. ${QUOTE_IT}`,
  }));
}

/** Unlike the library's `toJS`, this keeps how scalars were spelled, and bounds aliases by size. */
function toData(root: unknown): unknown {
  const anchors = new Map<string, { value: unknown; size: number; height: number }>();
  let size = 0;
  let deepest = 0;

  function convert(node: unknown, depth: number): unknown {
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor) throw new Refusal(node, `No anchor "&${node.source}" ends above. ${QUOTE_IT}`);
      size += anchor.size;
      deepest = Math.max(deepest, depth + anchor.height);
      if (size > YAML_BYTES) throw new Refusal(node, yamlTooLarge);
      if (deepest > limits.jsonDepth) throw new Refusal(node, tooDeep);
      return anchor.value;
    }
    if (!isScalar(node) && !isSeq(node) && !isMap(node)) return null;
    if (depth > limits.jsonDepth) throw new Refusal(node, tooDeep);
    const before = { size, deepest };
    deepest = depth;
    // Each node counts for more than its text, as it takes more to hold.
    size += 16 + (isScalar(node) ? (node.source?.length ?? 0) : 0);
    const value = contentOf(node, depth + 1);
    if (node.anchor)
      anchors.set(node.anchor, { value, size: size - before.size, height: deepest - depth });
    deepest = Math.max(deepest, before.deepest);
    return value;
  }

  function contentOf(node: Node, depth: number): unknown {
    if (isSeq(node)) return node.items.map((item) => convert(item, depth));
    if (isMap(node)) {
      const merged: [string, unknown][][] = [];
      const own = new Map<string, unknown>();
      for (const pair of node.items) {
        const [key, value] = [String(convert(pair.key, depth)), convert(pair.value, depth)];
        const bases = [value].flat();
        if (key === "<<" && bases.every(isObject))
          merged.push(...bases.reverse().map((base) => Object.entries(base)));
        else if (!own.has(key)) own.set(key, value);
        else throw new Refusal(pair.key as Node, `The key "${key}" is given twice. Remove one.`);
      }
      return Object.fromEntries([...merged.flat(), ...own]);
    }
    if (!isScalar(node) || node.value === null) return null;
    const { value, source = String(value) } = node;
    const typed = typeof value === "number" || typeof value === "boolean";
    return typed ? new Written(source, value) : source;
  }

  return convert(root, 0);
}

export function parseYaml(source: string) {
  const text = source.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const positionAt = (offset = 0): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  let document: Document.Parsed | undefined;
  let data: unknown;
  let found: { offset: number; message: string }[];
  try {
    document = compose(text, lineCounter);
    found = document ? syntaxFaults(document) : [];
    if (found.length === 0) data = toData(document?.contents);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    found = [error];
  }
  let faults = found.map(({ offset, message }) => ({ ...positionAt(offset), message }));
  for (const [pattern, message] of faults.length > 0 ? invisibleCauses : []) {
    const index = text.search(pattern);
    const position = positionAt(index);
    if (index >= 0 && faults.some(({ line }) => Math.abs(line - position.line) <= 1))
      faults = [{ ...position, message }];
  }

  /** Where a path like `judges[0].rubric` is written, else its nearest ancestor. */
  function locate(path: string): Position {
    let node: unknown = document?.contents;
    let offset = document?.contents?.range[0];
    for (let rest = path; rest; ) {
      const step = stepInto(node, rest.replace(/^\./, ""));
      if (!step) break;
      ({ node, rest } = step);
      offset = (step.mark as Node | null)?.range?.[0] ?? offset;
    }
    return positionAt(offset);
  }

  return { data, faults, locate };
}

function stepInto(node: unknown, path: string) {
  const index = /^\[(\d+)\]/.exec(path);
  if (isSeq(node) && index) {
    const item = node.items[Number(index[1])];
    return { node: item, mark: item, rest: path.slice(index[0].length) };
  }
  if (!isMap(node)) return undefined;
  // Keys may hold dots themselves, so the longest one that fits is taken.
  const [best] = node.items
    .map((pair) => ({ pair, key: isScalar(pair.key) ? String(pair.key.value) : "" }))
    .filter(({ key }) => key && path.startsWith(key) && /^($|[.[])/.test(path.slice(key.length)))
    .sort((a, b) => b.key.length - a.key.length);
  return best && { node: best.pair.value, mark: best.pair.key, rest: path.slice(best.key.length) };
}
