import { type Block, type Span, textOf } from "./blocks.ts";
import { oneLine } from "./printable.ts";

/** Also breaks what GitHub would turn into a link, a mention or an issue's number. */
function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]|~$#!]/g, "\\$&")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/@(?=[a-z])|#(?=\d)|:(?=\/\/)|www(?=\.)/gi, "$&&#8203;");
}

function inline(span: Span): string {
  const text = escapeMarkdown(textOf(span));
  const bold = typeof span !== "string" && (span.tone === "strong" || span.tone === "bad");
  return bold ? text.replace(/\S(.*\S)?/, "**$&**") : text;
}

/** At the start of a line, more characters have a meaning: lists, rules and indented code. */
const line = (spans: Span[]) =>
  spans
    .map(inline)
    .join("")
    .trim()
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");

const row = (cells: string[]) => `| ${cells.join(" | ")} |`;

function render(block: Block): string {
  if (block.kind === "lines") return block.lines.map(line).join("  \n");
  if (block.kind === "list")
    return [
      `${line([block.title])}\n`,
      ...block.items.flatMap(({ spans, details = [] }) => [
        `- ${line(spans)}`,
        ...details.map((detail) => `  - ${line([detail])}`),
      ]),
    ].join("\n");
  return [
    row(block.columns.map(({ title }) => inline(title))),
    row(block.columns.map(({ right }) => (right ? "---:" : "---"))),
    ...block.rows.map((cells) => row(block.columns.map((_, index) => inline(cells[index] ?? "")))),
  ].join("\n");
}

export const markdownLink = (text: string, address: string) =>
  `[${escapeMarkdown(text)}](${new URL(address).href.replace(/[()]/g, "\\$&")})`;

export function renderMarkdown(blocks: readonly Block[]): string {
  return `${blocks.map(render).join("\n\n")}\n`;
}
