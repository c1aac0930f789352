import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const environment = join(import.meta.dirname, "environment.yml");
const hash = createHash("sha256").update(readFileSync(environment)).digest("hex").slice(0, 12);

/** Outside the checkout, because it takes some gigabytes and `npm ci` would delete it. */
export const modelsFolder = join(homedir(), ".cache/scorecast", `real-models-${hash}`);

export const withoutTelemetry = {
  ...process.env,
  HF_HUB_DISABLE_TELEMETRY: "1",
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
  OLLAMA_NO_CLOUD: "1",
};

/** The path of ollama, litellm or python. The first call installs them all. */
export function program(name: string): string {
  const [stamp, prefix] = [join(modelsFolder, "installed"), join(modelsFolder, "env")];
  if (!existsSync(stamp)) {
    console.error(`Installing Ollama, LiteLLM and sentence-transformers in ${modelsFolder}…`);
    rmSync(prefix, { recursive: true, force: true });
    execFileSync("micromamba", ["create", "-qy", "-p", prefix, "-f", environment]);
    writeFileSync(stamp, "");
  }
  return join(prefix, "bin", name);
}

/** Runs Python code, and answers with what it printed. */
export function runPython(code: string, ...args: string[]): string {
  const options = { env: withoutTelemetry, encoding: "utf8" } as const;
  return execFileSync(program("python"), ["-c", code, ...args], options).trim();
}

/** The folder with a model's files, from Hugging Face. */
export function download(name: string): string {
  const code = `import sys, huggingface_hub as hub
wanted = ["*.json", "*.txt", "model.safetensors"]
print(hub.snapshot_download(sys.argv[1], allow_patterns=wanted, local_dir=sys.argv[2]))`;
  return runPython(code, name, join(modelsFolder, name));
}
