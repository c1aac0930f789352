// A stand-in for your RAG system. It searches by shared words, and answers with the best article.
import { readFileSync } from "node:fs";

const articles = JSON.parse(readFileSync(new URL("articles.json", import.meta.url), "utf8"));
const wordsOf = (text) => new Set(text.toLowerCase().match(/[a-z]{4,}/g));
const asked = wordsOf(process.argv[2]);

const context = Object.entries(articles)
  .map(([id, text]) => ({
    id,
    text,
    shared: [...wordsOf(text)].filter((word) => asked.has(word)).length,
  }))
  .filter(({ shared }) => shared > 0)
  .sort((a, b) => b.shared - a.shared)
  .slice(0, 3);

console.log("::scorecast-observation::");
console.log(JSON.stringify({ output: context[0]?.text ?? "I do not know.", context }));
