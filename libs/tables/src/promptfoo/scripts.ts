import type { GraderSpec, Json } from "@scorecast/core";
import { type Assertion, searchOf, typeOf } from "../mapping/promptfoo-assertion.ts";

/** What a script must know to hand an assertion its output as promptfoo would. */
export interface ScriptSettings {
  /** The body of a function of `output` and `context`, or a function in a file. */
  check: string | { path: string; name: string | undefined; sha256: string };
  /** Bodies of JavaScript functions, which the output goes through first. */
  transforms: string[];
  /** The models whose replies are handed over as parsed JSON. Null stands for a service. */
  parsed: (string | null)[];
  threshold: Json | undefined;
  config: Json | undefined;
}

/** promptfoo takes one line as an expression, and several as a function's body. */
export function functionBody(code: string, language: "node" | "python"): string {
  const text = code.trimEnd();
  if (text.includes("\n") || /^\s*return\b/.test(text)) return text;
  // After declarations, the last statement is the result.
  const declared =
    language === "node" && /^(\s*(?:const|let|var)\s.*;)(?=.*[^\s;])/.exec(text)?.[1];
  return `${declared || ""}return ${text.slice(declared ? declared.length : 0).trim()}`;
}

const node = `const given = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const events = (type) => given.trace.filter((event) => event.type === type);
const calls = events("tool_call").map(({ id, name, arguments: args }) =>
  ({ id, type: "function", function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) } }));
let output = given.output;
if (calls.length > 0) output = output ? { role: "assistant", content: output, tool_calls: calls } : calls;
else if (settings.parsed.includes(events("llm_call")[0]?.model ?? null)) try { output = JSON.parse(output); } catch {}
const { vars = {}, metadata = {} } = given.case;
const context = { vars, test: { vars, metadata }, config: settings.config ?? {} };
const compile = (body) => new (async () => {}).constructor("require", "output", "context", body).bind(null, require);
(async () => {
  for (const body of settings.transforms) output = await compile(body)(output, context);
  const { path, name = "default" } = settings.check;
  const file = path && (await import(require("node:url").pathToFileURL(path)));
  const check = file ? file[name] ?? file.default?.[name] : compile(settings.check);
  const result = await check(output, context);
  const { threshold } = settings;
  const score = typeof result === "number" ? { score: result, pass: threshold === undefined ? result > 0 : result >= threshold }
    : typeof result === "boolean" ? { pass: result } : result;
  if (typeof score?.pass !== "boolean") throw new Error("Return true, false, a number or {pass, score, reason}, not " + JSON.stringify(result));
  console.log("\\n" + JSON.stringify({ value: score.score ?? Number(score.pass), pass: score.pass, reason: score.reason }));
})();`;

const python = `given = json.load(sys.stdin)
events = lambda kind: [event for event in given["trace"] if event["type"] == kind]
text = lambda value: value if isinstance(value, str) else json.dumps(value)
calls = [{"id": call.get("id"), "type": "function", "function": {"name": call["name"], "arguments": text(call.get("arguments"))}} for call in events("tool_call")]
output = given["output"]
if calls:
    output = {"role": "assistant", "content": output, "tool_calls": calls} if output else calls
elif (events("llm_call") or [{}])[0].get("model") in settings["parsed"]:
    with contextlib.suppress(ValueError):
        output = json.loads(output)
test = {key: given["case"].get(key, {}) for key in ("vars", "metadata")}
check = settings["check"]
if isinstance(check, str):
    scope = {"json": json, "math": math}
    exec("def check(output, context):\\n" + textwrap.indent(check, "    "), scope)
    check = scope["check"]
else:
    sys.path.insert(0, os.path.dirname(os.path.abspath(check["path"])))
    check = runpy.run_path(check["path"])[check.get("name", "get_assert")]
result = check(output, {"vars": test["vars"], "test": test, "config": settings.get("config", {})})
if isinstance(result, str):
    result = json.loads(result if result.startswith("{") else result.lower())
threshold = settings.get("threshold")
if isinstance(result, bool):
    result = {"pass": result}
elif isinstance(result, (int, float)):
    result = {"score": result, "pass": threshold is not None or result > 0}
elif not isinstance(result, dict):
    result = getattr(result, "__dict__", {})
passed = result.get("pass", result.get("pass_"))
if not isinstance(passed, bool):
    sys.exit("Return True, False, a number or {pass, score, reason}.")
if threshold is not None and result.get("score", threshold) < threshold:
    passed = False
print("\\n" + json.dumps({"value": result.get("score", int(passed)), "pass": passed, "reason": result.get("reason")}))`;

/** Like promptfoo, it runs as the user, so that it finds their packages. */
export function scriptGrader(language: "node" | "python", settings: ScriptSettings): GraderSpec {
  const json = JSON.stringify(settings);
  const code =
    language === "node"
      ? `const settings = ${json};\n${node}`
      : `import contextlib, json, math, os, runpy, sys, textwrap\nsettings = json.loads(${JSON.stringify(json)})\n${python}`;
  return { id: "script", config: { language, code, sandbox: false } };
}

/** A check of text as JavaScript, for an output that no grader can read as it is stored. */
export function textCheck(assertion: Assertion): string | undefined {
  const { type } = typeOf(assertion);
  const { value } = assertion;
  const literal = JSON.stringify(String(value));
  const search = searchOf(type, value);
  const fold = search?.ignoreCase ? ".toLowerCase()" : "";
  const checks: Record<string, string | false> = {
    equals:
      typeof value === "object"
        ? `try { return require("node:util").isDeepStrictEqual(JSON.parse(text), ${JSON.stringify(value)}); } catch { return false; }`
        : `return text === ${literal};`,
    regex: `return new RegExp(${literal}).test(text);`,
    "starts-with": `return text.startsWith(${literal});`,
  };
  const body = search
    ? `return ${JSON.stringify(search.texts)}.${search.all ? "every" : "some"}((each) => text${fold}.includes(each${fold}));`
    : type === "is-json"
      ? !value && "try { JSON.parse(text); return true; } catch { return false; }"
      : value !== undefined && Object.hasOwn(checks, type) && checks[type];
  if (!body) return undefined;
  return `const text = typeof output === "string" ? output : JSON.stringify(output); ${body}`;
}
