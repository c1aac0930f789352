import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../support/cli.ts";

const fence = /^```(\w*)\n(.*?)^```$/gms;
const codeSpan = /`([^`]+)`/g;

function readPage(path: string) {
  const text = readFileSync(join(checkout, path), "utf8");
  const prose = text.replace(fence, "");
  return {
    path,
    text,
    blocks: [...text.matchAll(fence)].map(({ 1: language, 2: code = "", index }) => ({
      place: `${path}:${text.slice(0, index).split("\n").length}`,
      language,
      code,
    })),
    spans: [...prose.matchAll(codeSpan)].map(([, code = ""]) => code.replace(/\s+/g, " ")),
    links: [...prose.replace(codeSpan, "").matchAll(/\]\(([^)]+)\)/g)].map(([, to = ""]) => to),
    /** As GitHub makes them from headings. */
    anchors: [...prose.matchAll(/^#+ (.*)$/gm)].map(([, title = ""]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    ),
  };
}

const docs = readdirSync(join(checkout, "docs")).filter((name) => name.endsWith(".md"));

export const pages = ["README.md", ...docs.map((name) => `docs/${name}`)].map(readPage);

/** The fenced examples in a language: of one page, or of all. */
export const examples = (language: string, path = "") =>
  pages
    .flatMap(({ blocks }) => blocks)
    .filter((block) => block.language === language && block.place.startsWith(path));

/** The words after `scorecast`, for each line of a script that calls it. */
export function commandLines(script: string): string[][] {
  const text = script.replaceAll("\\\n", " ").replace(/(^| )# .*/gm, "");
  return [...text.matchAll(/(?:^| )scorecast ([^|&;\n]+)/gm)].map(
    ([, line = ""]) => line.match(/"[^"]*"|<[^>]*>|\S+/g) ?? [],
  );
}
