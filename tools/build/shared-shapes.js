// In Node 20, each object that a literal such as `{ ...a, b }` makes has a hidden class of its own,
// which slows all code that reads it. Any member before the spread avoids that, so this puts one
// there that changes nothing.
import { readFile } from "node:fs/promises";
import ts from "typescript";

function leadingSpreads(node, found = []) {
  const [first, second] = ts.isObjectLiteralExpression(node) ? node.properties : [];
  if (second && ts.isSpreadAssignment(first)) found.push(first.pos);
  node.forEachChild((child) => void leadingSpreads(child, found));
  return found;
}

export const sharedShapes = {
  name: "shared-shapes",
  setup(bundler) {
    bundler.onLoad({ filter: /\/libs\/.*\.ts$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      if (!/\{\s*\.\.\./.test(source)) return;
      const cuts = leadingSpreads(ts.createSourceFile(path, source, ts.ScriptTarget.Latest));
      const parts = [0, ...cuts].map((from, index) => source.slice(from, cuts[index]));
      return { contents: parts.join("__proto__: Object.prototype,"), loader: "ts" };
    });
  },
};
