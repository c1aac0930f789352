// Bundles the command into dist/. Safe to run while other processes use dist/: chunks are named by
// their content and are kept for a while, and every file appears by a rename, the entries last.
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { register } from "tsx/esm/api";
import { databaseLibraries } from "./database-libraries.js";
import { lazyFederation } from "./lazy-federation.js";
import { sharedShapes } from "./shared-shapes.js";

const root = join(import.meta.dirname, "../..");
const dist = join(root, "dist");
const keepChunksMs = 30 * 60_000;
const { dependencies } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));
// Large and seldom used, so each has a file of its own.
const apart = { graphiql: "@graphql-yoga/render-graphiql", mathjs: "mathjs", re2js: "re2js" };
const alias = Object.fromEntries(
  Object.entries(apart).map(([name, library]) => [library, `./${name}.cjs`]),
);
const plugins = [await databaseLibraries(root), lazyFederation];

async function bundle({ define, ...options }) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    platform: "node",
    target: "node20",
    // ES modules first: they shake better, and graphql is then bundled once.
    mainFields: ["module", "main"],
    // What the root package depends on is installed with it. All else is bundled.
    external: [...Object.keys(dependencies), ...Object.values(alias)],
    plugins,
    define: { "process.env.NODE_ENV": '"production"', ...define },
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    write: false,
    logLevel: "warning",
    ...options,
  }).catch(() => process.exit(1));
  return outputFiles;
}

const libraries = await bundle({
  format: "cjs",
  entryPoints: apart,
  outExtension: { ".js": ".cjs" },
});

// One script, because Node 20 cannot start an ES module from compiled code. A dynamic import still
// runs its module only when it is reached.
const [command] = await bundle({
  format: "cjs",
  entryPoints: ["apps/cli/src/main.ts"],
  entryNames: "chunk-[hash]",
  alias,
  plugins: [...plugins, sharedShapes],
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "bundleUrl", "import.meta.dirname": "bundleFolder" },
  banner: { js: '(function (require, bundleUrl, bundleFolder) { "use strict";' },
  footer: { js: "})" },
});

const launcher = await bundle({
  format: "esm",
  entryPoints: { main: "tools/build/launcher.js" },
  define: { COMMAND_FILE: JSON.stringify(basename(command.path)) },
});

const modules = await bundle({
  format: "esm",
  entryPoints: {
    "grader-thread": "libs/engine/src/steps/grader-thread.ts",
    command: "apps/cli/src/main.ts",
    index: "apps/cli/src/index.ts",
    "database-thread": "libs/store/src/embedded/database-thread.ts",
    "table-thread": "apps/server/src/rest/table-thread.ts",
  },
  splitting: true,
  // All in one folder, so that any chunk finds the files beside it through import.meta.url.
  chunkNames: "chunk-[hash]",
  alias,
  // For the CommonJS libraries in the bundle.
  banner: {
    js: 'import { createRequire as bundleRequire } from "node:module"; const require = bundleRequire(import.meta.url);',
  },
});

async function publish(name, contents) {
  const draft = join(dist, `.${name}.${process.pid}`);
  await writeFile(draft, contents);
  await rename(draft, join(dist, name));
}

register();
const { databaseTemplate } = await import("./database-template.ts");
await mkdir(dist, { recursive: true });
await publish("database.tgz", await readFile(await databaseTemplate()));

const isChunk = (path) => basename(path).startsWith("chunk-");
const files = [...libraries, command, ...modules, ...launcher];
for (const { path, contents } of files.toSorted((a, b) => isChunk(b.path) - isChunk(a.path)))
  await publish(basename(path), contents);

const { compileAhead } = await import("./compile-ahead.ts");
await compileAhead(dist);

for (const name of (await readdir(dist)).filter(isChunk)) {
  const found = await stat(join(dist, name)).catch(() => undefined);
  if (found && found.mtimeMs < Date.now() - keepChunksMs)
    await rm(join(dist, name), { force: true });
}
