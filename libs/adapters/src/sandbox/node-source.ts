import { NotMeasured } from "@scorecast/core";
import type { Files } from "./folder.ts";

/** Lets one script use `import`, top-level `await` and `require`. It adds no line. */
const withRequire =
  'globalThis.require ??= (await import("node:module")).createRequire(import.meta.url);';

/** Node 20 runs no TypeScript, so the types are taken out here. JavaScript passes unchanged. */
export async function nodeSource(source: string): Promise<{ code: string; isModule: boolean }> {
  const { transform } = await import("sucrase");
  let code: string;
  try {
    code = transform(source, { transforms: ["typescript"], disableESTransforms: true }).code;
  } catch (error) {
    throw new NotMeasured(
      "SCRIPT_FAILED",
      `The script has a syntax error: ${(error as Error).message}`,
    );
  }
  const { Script } = await import("node:vm");
  try {
    // Compiled and never run: what does not parse as a plain script must be a module.
    new Script(`(function () {${code.replace(/^#!.*/, "")}\n})`);
    return { code, isModule: false };
  } catch {
    return { code: asModule(code), isModule: true };
  }
}

const asModule = (code: string) => withRequire + code.replace(/^#!.*/, "");

/** For `--import register.mjs`: runs a TypeScript file where it is, so that its imports resolve. */
export async function typeStrippingHook(source: string): Promise<Files> {
  const { code, isModule } = await nodeSource(source);
  return {
    "register.mjs":
      'import { register } from "node:module"; register("./hook.mjs", import.meta.url);',
    "hook.mjs": `let entry;
export function load(url, context, next) {
  if (!/\\.[cm]?ts$/.test(url) || url !== (entry ??= url)) return next(url, context);
  return { format: "module", shortCircuit: true, source: ${JSON.stringify(isModule ? code : asModule(code))} };
}`,
  };
}
