import { isRecord } from "../json.ts";
import type { HeaderValue } from "../parsing/common.ts";
import { formatPath, type SpecIssue } from "../problems.ts";
import type { ModelSpec } from "../providers/model.ts";

const credentialName =
  /(^|_)(api_?key|(access|secret|subscription|private|auth|virtual|functions)_key|(access|auth|api|bearer|session|security|refresh)_token|secret|password|authorization|auth|credentials?|cookie)$|^(x_)?(key|token)$/;
const credentialValue = /^(Bearer\s+\S|sk-[\w-]{16,})/;

const useSecret = 'Store it with "scorecast secret set", and name it';
const ownParams = ["model", "messages", "stream"];
const ownHeaders = ["host", "content-length", "transfer-encoding", "connection", "upgrade"];

function looksLikeKey(name: string, value: unknown): boolean {
  if (typeof value !== "string") return false;
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2").replaceAll("-", "_");
  return credentialName.test(words.toLowerCase()) || credentialValue.test(value);
}

/** What the schema cannot say about a model. No message repeats a value, which may be a key. */
export function checkModel(
  spec: Pick<ModelSpec, "baseUrl" | "params" | "headers" | "query" | "secret">,
): SpecIssue[] {
  const { baseUrl, params = {}, headers, query, secret = "" } = spec;
  const keys = [...keyPaths(params, ["params"]), ...keyPaths(query, ["query"])];
  if (credentialValue.test(secret)) keys.push("secret");
  return [
    ...(baseUrl === undefined ? [] : checkUrl(baseUrl, "baseUrl")),
    ...checkHeaders(headers),
    ...keys.map((path) => ({
      path,
      message: `This looks like a key, and a model never holds one. ${useSecret} in "secret".`,
    })),
    ...ownParams
      .filter((name) => params[name])
      .map((name) => ({ path: `params.${name}`, message: "Scorecast sets this. Remove it." })),
  ];
}

export function checkUrl(address: string, path: string): SpecIssue[] {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:")
    return [{ path, message: "Write a full address that starts with http:// or https://." }];
  const inQuery = [...url.searchParams].some(([name, value]) => looksLikeKey(name, value));
  if (!url.username && !url.password && !inQuery) return [];
  return [{ path, message: `An address cannot hold credentials. ${useSecret} in the spec.` }];
}

export function checkHeaders(headers: Record<string, HeaderValue> = {}): SpecIssue[] {
  return Object.entries(headers).flatMap(([name, value]) => {
    const message = headerProblem(name, value);
    return message ? [{ path: `headers.${name}`, message }] : [];
  });
}

function headerProblem(name: string, value: HeaderValue): string | undefined {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
    return 'This is no header name. Use letters, digits and "-".';
  if (ownHeaders.includes(name.toLowerCase())) return "Scorecast sets this header. Remove it.";
  if (typeof value === "string" ? looksLikeKey(name, value) : credentialValue.test(value.secret))
    return `This looks like a key, and a spec never holds one. ${useSecret} here as {secret: NAME}.`;
  if (typeof value === "string" && /[^\t -~]/.test(value))
    return "A header's value is one line of ASCII text.";
  return undefined;
}

function keyPaths(value: unknown, path: PropertyKey[]): string[] {
  if (Array.isArray(value)) return value.flatMap((item, at) => keyPaths(item, [...path, at]));
  if (isRecord(value))
    return Object.entries(value).flatMap(([name, item]) => keyPaths(item, [...path, name]));
  return looksLikeKey(String(path.at(-1)), value) ? [formatPath(path)] : [];
}
