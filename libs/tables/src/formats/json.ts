import { limits } from "@scorecast/core";
import { checkRowSize, refuse, tooDeep } from "../refuse.ts";
import { decodeText } from "./bytes.ts";
import type { FormatInput, RawRow } from "./format.ts";
import { usualPath } from "./nested-rows.ts";
import { JsonScanner, parseJson } from "./parse-json.ts";
import { NOT_A_ROW, rowListKey } from "./row-list.ts";

const UNCLOSED = "Close its brackets and quotes.";

/** Cuts a list of objects, or objects one after another, into rows as the text arrives. */
class JsonRows {
  inList = false;
  sawList = false;
  private line = 1;
  private scanner: JsonScanner | undefined;
  private pending = "";
  private gap = 0;

  constructor(private readonly name: string) {}

  private get place() {
    return `${this.name}, line ${this.line}`;
  }

  push(text: string): RawRow[] {
    const rows: RawRow[] = [];
    for (let at = 0; at < text.length; ) {
      if (!this.scanner && text[at] !== "{") {
        this.between(text.charAt(at++));
        continue;
      }
      this.scanner ??= new JsonScanner();
      const end = this.scanner.scan(text, at);
      if (this.scanner.fault === "depth") refuse(this.place, tooDeep);
      if (this.scanner.fault)
        refuse(
          this.place,
          "A text in this row is not closed. End it, or write line breaks as \\n.",
        );
      this.pending += text.slice(at, end < 0 ? undefined : end);
      if (end < 0) break;
      rows.push(this.finishRow(this.scanner));
      at = end;
    }
    if (this.pending.length > limits.caseBytes) this.checkSize();
    return rows;
  }

  end(): void {
    if (this.scanner) refuse(this.place, `The JSON that starts here never ends. ${UNCLOSED}`);
    if (this.inList) refuse(this.place, 'The list never ends. Is the file cut short? Add "]".');
  }

  private checkSize() {
    checkRowSize(this.place, this.pending, `Shorten it, or put the rows in a list. ${UNCLOSED}`);
  }

  private between(char: string): void {
    if (++this.gap > limits.caseBytes) refuse(this.place, "Too many empty rows. Remove them.");
    if (char === "\n") this.line++;
    else if (char === "[" && !this.inList) this.inList = this.sawList = true;
    else if (char === "]" && this.inList) this.inList = false;
    else if (char !== "," && char.trim())
      refuse(this.place, `Unexpected ${JSON.stringify(char)} in JSON. ${NOT_A_ROW}`);
  }

  private finishRow(scanner: JsonScanner): RawRow {
    this.checkSize();
    const { place, pending } = this;
    let values: Record<string, unknown>;
    try {
      values = parseJson(pending) as Record<string, unknown>;
    } catch (error) {
      const { message } = error as SyntaxError;
      refuse(place, `The row that starts here is not valid JSON (${message}). Correct it.`);
    }
    if (Object.keys(values).length < scanner.keys)
      refuse(place, "This row has the same key twice. Remove one.");
    this.line += scanner.lines;
    this.scanner = undefined;
    this.pending = "";
    this.gap = 0;
    return { place, values };
  }
}

/** JSON and JSON Lines alike, as each is often saved under the other's extension. */
export async function* readJson(input: FormatInput): AsyncIterable<RawRow[]> {
  const reader = new JsonRows(input.name);
  // A first object is held back: if it is the only one, it may be a wrapper around the rows.
  let held: RawRow[] | undefined = [];
  for await (const text of decodeText(input.name, input.bytes, input.encoding)) {
    const rows: RawRow[] = held ? [...held, ...reader.push(text)] : reader.push(text);
    held = held && rows.length < 2 ? rows : undefined;
    if (!held) yield rows;
  }
  reader.end();
  const only = held?.[0];
  if (!only) return;
  if (input.rows !== undefined && (reader.sawList || input.extension !== "json"))
    return yield [only];
  if (input.rows !== undefined || (!reader.sawList && usualPath(only.values)))
    return yield [{ place: input.name, values: only.values, wholeFile: true }];
  const key = reader.sawList ? undefined : rowListKey(only.values, input.isKnown);
  if (key === undefined) return yield [only];
  yield (only.values[key] as RawRow["values"][]).map((values, index) => ({
    place: `${input.name}, item ${index + 1} of "${key}"`,
    values,
  }));
}
