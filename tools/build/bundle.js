// Bundles the command into dist/. Safe to run while other processes use dist/: chunks are named by
// their content and are kept for a while, and every file appears by a rename, the entries last.
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { register } from "tsx/esm/api";
import { bundleDatabaseLibraries } from "./database-libraries.js";
import { lazyFederation } from "./lazy-federation.js";

const root = join(import.meta.dirname, "../..");
const dist = join(root, "dist");
const keepChunksMs = 30 * 60_000;
const { dependencies } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));

const databaseLibraries = await bundleDatabaseLibraries(root, dist);

const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: {
    main: "apps/cli/src/main.ts",
    "grader-thread": "libs/engine/src/steps/grader-thread.ts",
    index: "apps/cli/src/index.ts",
    "database-thread": "libs/store/src/embedded/database-thread.ts",
    "table-thread": "apps/server/src/rest/table-thread.ts",
  },
  outdir: dist,
  // All in one folder, so that any chunk finds the files beside it through import.meta.url.
  chunkNames: "chunk-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // ES modules first: they shake better, and graphql is then bundled once.
  mainFields: ["module", "main"],
  // What the root package depends on is installed with it. All else is bundled.
  external: Object.keys(dependencies),
  plugins: [databaseLibraries.plugin, lazyFederation],
  define: { "process.env.NODE_ENV": '"production"' },
  // For the CommonJS libraries in the bundle.
  banner: {
    js: 'import { createRequire as bundleRequire } from "node:module"; const require = bundleRequire(import.meta.url);',
  },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  write: false,
  logLevel: "warning",
}).catch(() => process.exit(1));

async function publish(name, contents) {
  const draft = join(dist, `.${name}.${process.pid}`);
  await writeFile(draft, contents);
  await rename(draft, join(dist, name));
}

register();
const { databaseTemplate } = await import("./database-template.ts");
await mkdir(dist, { recursive: true });
await publish("database.tgz", await readFile(await databaseTemplate()));

outputFiles.push(databaseLibraries.file);
const isChunk = (path) => basename(path).startsWith("chunk-");
for (const { path, contents } of outputFiles.toSorted((a, b) => isChunk(b.path) - isChunk(a.path)))
  await publish(basename(path), contents);

for (const name of (await readdir(dist)).filter(isChunk)) {
  const found = await stat(join(dist, name)).catch(() => undefined);
  if (found && found.mtimeMs < Date.now() - keepChunksMs)
    await rm(join(dist, name), { force: true });
}
