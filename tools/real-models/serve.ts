import { spawn } from "node:child_process";
import { hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { freePort } from "../testing/free-port.ts";
import { download, modelsFolder, program, withoutTelemetry } from "./install.ts";

const chatTemplate = `{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
`;

/** By their names in Ollama. */
export const realModels = {
  smollm2: {
    source: "HuggingFaceTB/SmolLM2-135M-Instruct",
    template: chatTemplate,
  },
  minilm: { source: "sentence-transformers/all-MiniLM-L6-v2", template: undefined },
};

export const liteLlmKey = `sk-${randomBytes(32).toString("hex")}`;

export interface RealServer {
  /** Ends in /v1. */
  baseUrl: string;
  close(): Promise<void>;
}

async function serve(name: string, args: string[], env: object, health: URL): Promise<RealServer> {
  const child = spawn(program(name), args, {
    env: { ...withoutTelemetry, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (text) => {
    log = (log + text).slice(-4000);
  });
  const exited = once(child, "exit");
  while (!(await fetch(health).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(`${name} did not start:\n${log}`);
    await setTimeout(500);
  }
  return {
    baseUrl: `${health.origin}/v1`,
    async close() {
      child.kill();
      await exited;
    },
  };
}

/** Ollama with one of `realModels`, which answers eight requests at once. */
export async function serveOllama(name: keyof typeof realModels): Promise<RealServer> {
  const origin = `http://127.0.0.1:${await freePort()}`;
  const env = { OLLAMA_HOST: origin, OLLAMA_NUM_PARALLEL: "8", HOME: modelsFolder };
  const server = await serve("ollama", ["serve"], env, new URL(origin));
  await addModel(origin, name).catch(async (error) => {
    await server.close();
    throw error;
  });
  return server;
}

/** Through the API, because `ollama create` leaves out the subfolders of an embedding model. */
async function addModel(origin: string, model: keyof typeof realModels): Promise<void> {
  const post = async (path: string, body: string | Uint8Array<ArrayBuffer>) => {
    const reply = await fetch(`${origin}/api/${path}`, { method: "POST", body });
    if (!reply.ok) throw new Error(`Ollama refused ${path}: ${await reply.text()}`);
  };
  if ((await (await fetch(`${origin}/api/tags`)).text()).includes(`"${model}:`)) return;

  const { source, template } = realModels[model];
  const folder = download(source);
  const files: Record<string, string> = {};
  for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!/^[^.].*\.(json|txt|safetensors)$/.test(path)) continue;
    const bytes = readFileSync(join(folder, path));
    files[path] = `sha256:${hash("sha256", bytes)}`;
    await post(`blobs/${files[path]}`, bytes);
  }
  // One thread leaves the other core of a small machine to Scorecast.
  const parameters = { num_thread: 1, num_ctx: 2048 };
  await post("create", JSON.stringify({ model, files, template, parameters, stream: false }));
}

/** LiteLLM's proxy in front of Ollama's own API. It asks for `liteLlmKey`. */
export async function serveLiteLlm(ollama: RealServer, name: string): Promise<RealServer> {
  const port = await freePort();
  const upstream = ["--model", `ollama_chat/${name}`, "--api_base", new URL(ollama.baseUrl).origin];
  const args = [...upstream, "--host", "127.0.0.1", "--port", `${port}`, "--telemetry", "False"];
  const health = new URL(`http://127.0.0.1:${port}/health/liveliness`);
  return serve("litellm", args, { LITELLM_MASTER_KEY: liteLlmKey }, health);
}
