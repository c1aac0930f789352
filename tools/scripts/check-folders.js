// Fails if the folders of a package import each other in a circle. Biome sees only circles of files.
// `import type` does not count: a case names its graders and a grader takes a case, so types must.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const valueImport = /^(?:import|export)\s(?!type\s)(?:[^;"]*\sfrom\s)?"(\.[^"]*)"/gm;

/** By folder: the folders that it imports, each with one file that does. */
function importsOf(src) {
  const folderOf = (file) => relative(src, file).split(sep)[0];
  const imports = new Map();
  for (const name of readdirSync(src, { recursive: true })) {
    if (!/(?<!\.test)\.tsx?$/.test(name)) continue;
    const file = join(src, name);
    const from = folderOf(file);
    for (const [, path] of readFileSync(file, "utf8").matchAll(valueImport)) {
      const to = folderOf(join(dirname(file), path));
      if (to !== from)
        imports.set(from, (imports.get(from) ?? new Map()).set(to, `${file} imports ${path}`));
    }
  }
  return imports;
}

/** The imports of a shortest way from `start` back to itself, if there is one. */
function circleThrough(start, imports) {
  const ways = new Map([[start, []]]);
  for (const [folder, way] of ways) {
    for (const [next, example] of imports.get(folder) ?? []) {
      if (next === start) return [...way, example];
      if (!ways.has(next)) ways.set(next, [...way, example]);
    }
  }
}

for (const group of ["libs", "apps"]) {
  for (const entry of readdirSync(group, { withFileTypes: true })) {
    const src = join(group, entry.name, "src");
    if (!entry.isDirectory() || !readdirSync(dirname(src)).includes("src")) continue;
    const imports = importsOf(src);
    const circles = [...imports.keys()].map((folder) =>
      circleThrough(folder, imports)?.sort().join("\n  "),
    );
    for (const circle of new Set(circles.filter(Boolean))) {
      console.error(`Folders import each other. Move what they share below both:\n  ${circle}`);
      process.exitCode = 1;
    }
  }
}
