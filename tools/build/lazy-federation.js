// Pothos's federation plug-in imports all of Apollo's subgraph library for one function, which only
// a federated server calls. This loads the library at that call, so other commands start sooner.
export const lazyFederation = {
  name: "lazy-federation",
  setup(bundler) {
    bundler.onResolve({ filter: /^@apollo\/subgraph$/ }, ({ path, kind, resolveDir }) =>
      kind === "import-statement" ? { path, namespace: "lazy", pluginData: resolveDir } : null,
    );
    bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path, pluginData: resolveDir }) => ({
      contents: `export const printSubgraphSchema = (schema) => require("${path}").printSubgraphSchema(schema);`,
      resolveDir,
    }));
  },
};
