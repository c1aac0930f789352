import { relative } from "node:path";
import type { HarnessSpec, Json } from "@scorecast/core";
import { type ConfigFiles, cannot, refuseKeys } from "./config-files.ts";
import { headersOf, type Provider } from "./models.ts";
import { type Prompt, structureOf, textPrompt } from "./prompts.ts";
import { type HarnessTemplates, mapTexts, type Render, withOwnPlaceholders } from "./templates.ts";
import type { Test } from "./tests.ts";

interface Context {
  tests: Test[];
  templates: HarnessTemplates;
  files: ConfigFiles;
  render: Render;
}
type WithoutId<Spec> = Spec extends unknown ? Omit<Spec, "id"> : never;
type HarnessOf = (prompt: Prompt) => WithoutId<HarnessSpec>;

export const isHttp = ({ id }: Provider) => /^https?($|:\/\/)/.test(id);

/** For a provider that is no model: what makes its harness for each prompt. */
export function harnessMaker(provider: Provider, context: Context): HarnessOf {
  if (isHttp(provider)) return httpHarness(provider, context);
  if (provider.id.startsWith("exec:")) return execHarness(provider, context);
  if (provider.id === "echo")
    return (prompt) => ({
      kind: "command",
      command: ["printf", "%s", textPrompt(prompt, context.templates)],
    });
  return cannot(
    `Scorecast cannot call the provider "${provider.id}". If it speaks OpenAI's chat protocol, write "openai:chat:MODEL" with an "apiBaseUrl". Otherwise call it from a program, with "exec:".`,
  );
}

/** Hands a program the three arguments that promptfoo does, and trims what it prints. */
const execShim = `const [prompt, options, cwd, program, ...args] = process.argv.slice(1);
const { vars = {} } = JSON.parse(fs.readFileSync(0, "utf8"));
const all = [...args, prompt, options, JSON.stringify({ vars })];
const ran = child_process.spawnSync(program, all, { cwd, stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 24 });
if (ran.error) console.error(ran.error.message);
process.stdout.write(String(ran.stdout ?? "").trim());
process.exitCode = ran.status ?? 1;`;

function execHarness({ id, config }: Provider, { files, templates }: Context): HarnessOf {
  const words = [...id.slice("exec:".length).matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([bare, double, single]) => double ?? single ?? bare,
  );
  if (words.length === 0) cannot('Name the program to run after "exec:".');
  const rest = [JSON.stringify({ config }), relative(files.home, files.dir) || ".", ...words];
  return (prompt) => ({
    kind: "command",
    command: ["node", "-e", execShim, "--", textPrompt(prompt, templates), ...rest],
  });
}

export function answerPathOf({ config }: Provider): string | undefined {
  const expression = String(config.transformResponse ?? config.responseParser ?? "json").trim();
  const plain = expression.replace(/\?\.(?=\[)/g, "").replaceAll("?.", ".");
  const [, path] = /^(?:json|text$)((?:\.[\w$]+|\[\d+\])*);?$/.exec(plain) ?? [];
  if (path === undefined || path.endsWith(".length"))
    cannot('"transformResponse" must be a path in the reply, such as json.choices[0].text.');
  return path.replace(/^\./, "") || undefined;
}

function httpHarness(provider: Provider, { tests, templates, render }: Context): HarnessOf {
  const { url = provider.id, method = "POST", headers, body, ...rest } = provider.config;
  refuseKeys(rest, ["transformResponse", "responseParser"]);
  if (String(method).toUpperCase() !== "POST" || body === undefined)
    cannot('Scorecast calls a service with the "method" POST and a JSON "body". Give both.');
  const answerPath = answerPathOf(provider);
  const address = String(url).replace(/\{\{\s*env\b[^}]*\}\}/g, (part) => render(part));

  return (prompt) => {
    const filled = (source: string) =>
      tests.map(({ vars }, at) => render(source, { ...vars, prompt: prompt.texts[at] ?? "" }));
    const template = (source: string, wanted: Json[] = filled(source)) => {
      const own = withOwnPlaceholders(source).replaceAll("{{vars.prompt}}", () =>
        textPrompt(prompt, templates),
      );
      return templates.giving(wanted, own);
    };
    // In a body, promptfoo sends a text that is a JSON list or object, such as a chat, as that.
    const part = (source: string) =>
      template(
        source,
        filled(source).map((text) => structureOf(text) ?? text),
      );
    const json = typeof body === "string" ? (structureOf(body) ?? body) : body;
    if (typeof json === "string" && !filled(json).every(structureOf))
      cannot('Once filled in, the "body" is not JSON. Write it as keys and values.');
    return {
      kind: "http",
      url: template(address),
      headers: headersOf(headers, template),
      body: mapTexts(json, part),
      answerPath,
    };
  };
}
