import { createReadStream } from "node:fs";
import { relative, resolve } from "node:path";
import { InvalidSpec, isRecord, type Json, type SpecIssue, valueAtPath } from "@scorecast/core";
import { glob, isDynamicPattern } from "tinyglobby";
import { decodeText, readWhole } from "../formats/bytes.ts";
import { parseYaml, YAML_BYTES, yamlTooLarge } from "../formats/parse-yaml.ts";
import { refuse } from "../refuse.ts";
import { toJson } from "../written.ts";

export const isFileRef = (value: unknown): value is `file://${string}` =>
  typeof value === "string" && value.startsWith("file://");

export const isCode = (path: string) => /\.([cm]?[jt]s|py|rb|go|sh)(:[\w.]+)?$/.test(path);

export const listOf = (value: Json | undefined): Json[] => [value ?? []].flat();

export const recordOf = (value: Json | undefined) => (isRecord(value) ? value : {});

/** Says what stands in the way. `attempt` adds the place. */
export function cannot(message: string): never {
  throw InvalidSpec.at("", message);
}

export function refuseKeys(given: object, known: readonly string[]): void {
  const others = Object.keys(given).filter((key) => !known.includes(key));
  if (others.length > 0)
    cannot(`Scorecast has no equal of "${others.join('", "')}". Remove it to run the rest.`);
}

/** Reads the files that a config names, and keeps what was in the way, so that all is told at once. */
export class ConfigFiles {
  readonly issues: SpecIssue[] = [];
  readonly warnings: SpecIssue[] = [];

  constructor(
    /** The config's folder. */
    readonly dir: string,
    /** The folder of the eval file that it becomes. */
    readonly home: string,
  ) {}

  async attempt<T>(path: string, read: () => Promise<T[]> | T[]): Promise<T[]> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof InvalidSpec)) throw error;
      // A fault of `defaultTest` comes up again in every test.
      if (!this.issues.some(({ message }) => message === error.message))
        this.issues.push({ path, message: error.message });
      return [];
    }
  }

  warn(path: string, message: string): void {
    if (!this.warnings.some((known) => known.message === message))
      this.warnings.push({ path, message });
  }

  pathOf(ref: string, from = this.dir): string {
    return resolve(from, ref.replace(/^file:\/\//, ""));
  }

  nameOf(ref: string): string {
    return relative(this.dir, this.pathOf(ref));
  }

  async matching(ref: string, from = this.dir): Promise<string[]> {
    const pattern = ref.replace(/^file:\/\//, "");
    if (/^\w+:\/\//.test(pattern)) refuse(ref, "Scorecast reads only local files. Download it.");
    if (!isDynamicPattern(pattern)) return [this.pathOf(pattern, from)];
    const found = await glob(pattern, { cwd: from, absolute: true, expandDirectories: false });
    return found.length > 0 ? found.sort() : refuse(pattern, "No file matches. Check the path.");
  }

  /** For `catch`. */
  unreadable(ref: string) {
    return (error: NodeJS.ErrnoException): never => {
      if (!error.syscall) throw error;
      const cause = error.code === "ENOENT" ? "There is no such file" : "It cannot be read";
      return refuse(this.nameOf(ref), `${cause}. Check the path.`);
    };
  }

  async text(ref: string): Promise<string> {
    const name = this.nameOf(ref);
    const bytes = createReadStream(this.pathOf(ref));
    const text = decodeText(name, bytes, undefined, "Only text can go here. Save it as UTF-8.");
    const chunks = await readWhole(text, YAML_BYTES, () => refuse(name, yamlTooLarge)).catch(
      this.unreadable(ref),
    );
    return chunks.join("").replaceAll("\r\n", "\n");
  }

  /** A file of YAML, JSON or JSON Lines. */
  async data(ref: string): Promise<Json> {
    const name = this.nameOf(ref);
    if (isCode(ref)) refuse(name, "Scorecast does not run code here. Save what it gives as YAML.");
    const text = await this.text(ref);
    if (!ref.endsWith(".jsonl")) return parseData(text, name);
    return text
      .split("\n")
      .flatMap((line, index) => (line.trim() ? [parseData(line, name, index)] : []));
  }

  /** A value that may be written in place, or be kept in a file. */
  async loaded(value: Json | undefined): Promise<Json | undefined> {
    return isFileRef(value) ? this.data(value) : value;
  }
}

export function parseData(text: string, name: string, linesBefore = 0): Json {
  const { data, faults } = parseYaml(text);
  if (faults[0]) refuse(`${name}, line ${faults[0].line + linesBefore}`, faults[0].message);
  return toJson(data);
}

/** Puts what `{$ref: "#/a/b"}` points to in its place. Those of a JSON Schema stay as they are. */
export function withRefs(root: Json): Json {
  let left = 1_000_000;
  const follow = (value: Json, seen: string[]): Json => {
    if (--left < 0) cannot('It is too large once each "$ref" is filled in. Use fewer.');
    if (Array.isArray(value)) return value.map((item) => follow(item, seen));
    if (!isRecord(value)) return value;
    const { $ref, ...rest } = value;
    const isOwn = typeof $ref === "string" && $ref.startsWith("#/") && !seen.includes($ref);
    const target = isOwn ? valueAtPath(root, $ref.slice(2).replaceAll("/", ".")) : undefined;
    if (target === undefined)
      return Object.fromEntries(Object.entries(value).map(([k, item]) => [k, follow(item, seen)]));
    const found = follow(target as Json, [...seen, String($ref)]);
    return isRecord(found) ? { ...found, ...recordOf(follow(rest, seen)) } : found;
  };
  return follow(root, []);
}
