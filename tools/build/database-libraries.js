// As installed, pg, MikroORM, knex and graphile-worker are some 600 files, and finding and reading
// them would be a quarter of a short command's work. So they are bundled too, in a step of their own,
// because MikroORM needs its classes to keep their names, which would slow the rest of the bundle.
import { build } from "esbuild";

const libraries = ["@mikro-orm/core", "@mikro-orm/postgresql", "graphile-worker", "pg"];

// They load these at once, but use them only to find entities in folders and to read a crontab.
const unused = /^(globby|json5)$/;
// The drivers of other databases, which are not installed and never asked for.
const otherDrivers =
  "better-sqlite3 libsql mariadb mysql mysql2 oracledb pg-native pg-query-stream sqlite3 tedious";

const leaveOutUnused = {
  name: "leave-out-unused",
  setup(bundler) {
    bundler.onResolve({ filter: unused }, ({ path }) => ({ path, namespace: "unused" }));
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
  },
};

/** Answers with the plug-in that leads another bundle's imports to them. */
export async function databaseLibraries(root) {
  const exports = libraries.map((name) => `exports["${name}"] = () => require("${name}");`);
  const { outputFiles } = await build({
    stdin: { contents: exports.join("\n"), resolveDir: root },
    absWorkingDir: root,
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["typescript", ...otherDrivers.split(" ")],
    plugins: [leaveOutUnused],
    keepNames: true,
    write: false,
    logLevel: "error",
  });

  return {
    name: "database-libraries",
    setup(bundler) {
      const filter = new RegExp(`^(${libraries.join("|")})$`);
      bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: "one", sideEffects: false }));
      bundler.onLoad({ filter: /./, namespace: "one" }, ({ path }) => ({
        contents: `module.exports = require("all")["${path}"]();`,
      }));
      bundler.onResolve({ filter: /./, namespace: "one" }, () => ({ path: ".", namespace: "all" }));
      bundler.onLoad({ filter: /./, namespace: "all" }, () => ({ contents: outputFiles[0].text }));
      bundler.onResolve({ filter: /./, namespace: "all" }, () => ({ external: true }));
    },
  };
}
