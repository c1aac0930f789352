// As installed, MikroORM, knex and graphile-worker are some 600 files, and finding and reading them
// would be a quarter of a short command's work. So they are bundled too, into one file of their own,
// because MikroORM needs its classes to keep their names, which would slow the rest of the bundle.
import { basename } from "node:path";
import { build } from "esbuild";

const libraries = ["@mikro-orm/core", "@mikro-orm/postgresql", "graphile-worker"];

// They load these at once, but use them only to find entities in folders and to read a crontab.
const unused = /^(globby|json5)$/;
// The drivers of other databases, which are not installed and never asked for.
const otherDrivers =
  "better-sqlite3 libsql mariadb mysql mysql2 oracledb pg-query-stream sqlite3 tedious".split(" ");

const leaveOutUnused = {
  name: "leave-out-unused",
  setup(bundler) {
    bundler.onResolve({ filter: unused }, ({ path }) => ({ path, namespace: "unused" }));
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
  },
};

/** Answers with the file, and with the plug-in that leads the main bundle's imports to it. */
export async function bundleDatabaseLibraries(root, outdir) {
  const exports = libraries.map((name) => `exports["${name}"] = require("${name}");`);
  const { outputFiles } = await build({
    stdin: { contents: exports.join("\n"), resolveDir: root },
    absWorkingDir: root,
    outdir,
    entryNames: "chunk-[hash]",
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["pg", "typescript", ...otherDrivers],
    plugins: [leaveOutUnused],
    keepNames: true,
    minifyWhitespace: true,
    lineLimit: 200,
    write: false,
    logLevel: "error",
  });
  const [file] = outputFiles;
  const chunk = `./${basename(file.path)}`;

  const plugin = {
    name: "database-libraries",
    setup(bundler) {
      const filter = new RegExp(`^(${libraries.join("|")}|pg)$`);
      bundler.onResolve({ filter }, ({ path, kind }) =>
        kind === "import-statement" ? { path, namespace: "required", sideEffects: false } : null,
      );
      bundler.onResolve({ filter: /^\.\/chunk-/, namespace: "required" }, () => ({
        external: true,
      }));
      // To import a CommonJS file Node first scans it for exports. To require it, it does not.
      bundler.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
        contents: `module.exports = ${path === "pg" ? 'require("pg")' : `require("${chunk}")["${path}"]`};`,
      }));
    },
  };
  return { file, plugin };
}
