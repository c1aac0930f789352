export type Tone = "strong" | "faint" | "good" | "bad" | "warning";

/** Raw text, users' included. Only the renderers escape it. */
export type Span = string | { text: string; tone: Tone };

export interface Column {
  title: string;
  right?: boolean;
}

/** A report is a list of blocks, which is rendered for a terminal or as Markdown. */
export type Block =
  | { kind: "lines"; lines: Span[][] }
  | { kind: "table"; columns: Column[]; rows: Span[][] }
  | { kind: "list"; title: Span; items: ListItem[] };

export interface ListItem {
  spans: Span[];
  details?: string[];
}

export const toned = (tone: Tone, text: string): Span => ({ text, tone });

export const textOf = (span: Span): string => (typeof span === "string" ? span : span.text);

export const lines = (...each: Span[][]): Block => ({ kind: "lines", lines: each });

/** A title that starts with `>` is that of a column of numbers, which is aligned to the right. */
export function table(titles: string[], rows: Span[][]): Block {
  const columns = titles.map((title) =>
    title.startsWith(">") ? { title: title.slice(1), right: true } : { title },
  );
  return { kind: "table", columns, rows };
}

/** No block at all for no items. */
export const list = (title: Span, items: ListItem[]): Block[] =>
  items.length > 0 ? [{ kind: "list", title, items }] : [];
