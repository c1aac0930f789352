import { type Block, type Span, type Tone, textOf, toned } from "../report/blocks.ts";
import { oneLine } from "../report/printable.ts";

const colourCodes: Record<Tone, number> = { strong: 1, faint: 2, good: 32, bad: 31, warning: 33 };

export function renderText(blocks: readonly Block[], { colour }: { colour: boolean }): string {
  const paint = (span: Span) =>
    colour && typeof span !== "string"
      ? `\u001b[${colourCodes[span.tone]}m${oneLine(span.text)}\u001b[0m`
      : oneLine(textOf(span));
  const line = (spans: Span[]) => spans.map(paint).join("");
  const width = (span: Span = "") => [...oneLine(textOf(span))].length;

  function render(block: Block): string[] {
    if (block.kind === "lines") return block.lines.map(line);
    if (block.kind === "list")
      return [
        paint(block.title),
        ...block.items.flatMap(({ spans, details = [] }) => [
          `  ${line(spans)}`,
          ...details.map((detail) => `    ${paint(detail)}`),
        ]),
      ];

    const rows = [block.columns.map(({ title }) => toned("faint", title)), ...block.rows];
    const columns = block.columns.map(({ right }, index) => ({
      right,
      widest: rows.reduce((most, row) => Math.max(most, width(row[index])), 0),
    }));
    return rows.map((row) =>
      columns
        .map(({ right, widest }, index) => {
          const cell = row[index] ?? "";
          const gap = " ".repeat(widest - width(cell));
          return right ? gap + paint(cell) : paint(cell) + gap;
        })
        .join("  ")
        .trimEnd(),
    );
  }

  return `${blocks.map((block) => render(block).join("\n")).join("\n\n")}\n`;
}
