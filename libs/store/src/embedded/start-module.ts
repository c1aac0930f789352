import { Worker, type WorkerOptions } from "node:worker_threads";

/** Runs the module `name`, which lies beside the one at `callerUrl`, in a thread. It must be an entry of the bundle. */
export function startModule(name: string, callerUrl: string, options: WorkerOptions): Worker {
  if (!callerUrl.endsWith(".ts")) return new Worker(new URL(`./${name}.js`, callerUrl), options);
  // A thread inherits no TypeScript loader from vitest or tsx.
  const loader = JSON.stringify(
    new URL("../../../../node_modules/tsx/dist/esm/api/index.mjs", import.meta.url),
  );
  const entry = JSON.stringify(new URL(`./${name}.ts`, callerUrl));
  const code = `import(${loader}).then((tsx) => { tsx.register(); return import(${entry}); });`;
  return new Worker(code, { ...options, eval: true, execArgv: [] });
}
