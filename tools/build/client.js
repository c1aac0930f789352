// Builds `scorecast/client` into dist/client/: one file for Node, one for browsers, and the types.
// All are self-contained, so that the package asks for no version of graphql or TypeScript.
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { build } from "esbuild";
import ts from "typescript";

const root = join(import.meta.dirname, "../..");
const source = join(root, "libs/client");
const entry = join(source, "src/index.ts");
const out = join(root, "dist/client");

await rm(out, { recursive: true, force: true });
await mkdir(out, { recursive: true });

const options = {
  absWorkingDir: root,
  entryPoints: [entry],
  bundle: true,
  format: "esm",
  mainFields: ["module", "main"],
};
await build({ ...options, outfile: join(out, "browser.js") });
await build({
  ...options,
  outfile: join(out, "node.js"),
  platform: "node",
  target: "node20",
  // Node 20 has no WebSocket of its own.
  inject: [join(import.meta.dirname, "web-socket.js")],
  banner: {
    js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);',
  },
});

const { config } = ts.readConfigFile(join(source, "tsconfig.json"), ts.sys.readFile);
const compilerOptions = {
  ...ts.parseJsonConfigFileContent(config, ts.sys, source).options,
  noEmit: false,
  declaration: true,
  emitDeclarationOnly: true,
};
const declarations = new Map();
const { diagnostics } = ts
  .createProgram([entry], compilerOptions)
  .emit(undefined, (_name, text, _mark, _onError, [file]) => declarations.set(file.fileName, text));
if (diagnostics.length > 0)
  throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));

// The declarations that the entry reaches, its libraries' too, side by side in one folder.
const nameOf = (path) =>
  relative(path.includes("node_modules") ? join(root, "node_modules") : join(source, "src"), path)
    .replace(/(\.d)?\.ts$/, "")
    .replace(/[\\/]/g, "_");
const reached = new Set([entry]);
for (const path of reached) {
  let text = declarations.get(path) ?? (await readFile(path, "utf8"));
  for (const { fileName: specifier } of ts.preProcessFile(text).importedFiles) {
    const { resolvedFileName } = ts.resolveModuleName(
      specifier,
      path,
      compilerOptions,
      ts.sys,
    ).resolvedModule;
    reached.add(resolvedFileName);
    for (const quote of `"'`)
      text = text.replaceAll(quote + specifier + quote, `"./${nameOf(resolvedFileName)}.js"`);
  }
  await writeFile(join(out, `${nameOf(path)}.d.ts`), text, { flag: "wx" });
}
