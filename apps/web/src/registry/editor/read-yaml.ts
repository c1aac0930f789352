import { isRecord, largeInteger, type RegistryKind, registryKinds, walkTo } from "@scorecast/core";
import { isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
import type { Spec } from "../spec.ts";
import { type Path, parsePath } from "./draft.ts";

export interface Mark {
  from: number;
  to: number;
  message: string;
}

/** The spec that a text holds, or else its faults. `locate` finds where a path is written. */
export function readYaml(kind: RegistryKind, text: string) {
  const document = parseDocument(text, { prettyErrors: false });
  const faults: Mark[] = document.errors.map(({ pos: [from, to], message }) => ({
    from,
    to,
    message,
  }));

  // `version: 1.10` is not 1.1: where the schema wants text, a scalar is what was written.
  function respell(node: unknown, path: Path, data: Spec): void {
    if (isSeq(node))
      for (const [index, item] of node.items.entries()) respell(item, [...path, index], data);
    if (isMap(node))
      for (const { key, value } of node.items) respell(value, [...path, String(key)], data);
    if (!isScalar(node) || node.value === null || typeof node.value === "string") return;
    const { choices } = walkTo(registryKinds[kind].schema, data, path);
    if (choices.some(({ type }) => type === "string")) node.value = node.source;
    else node.value = largeInteger(node.source ?? "") ?? node.value;
  }

  function read(): Spec {
    const data: unknown = document.toJS() ?? {};
    if (!isRecord(data)) throw new Error('Write names and values, such as "id: quality".');
    respell(document.contents, [], data);
    // An alias inside its own anchor is refused here, as JSON cannot hold it.
    return JSON.parse(JSON.stringify(document.toJS() ?? {}));
  }

  function locate(path: string): { from: number; to: number } {
    const keys = parsePath(path);
    const nodes = keys.map((_, cut) => document.getIn(keys.slice(0, keys.length - cut), true));
    const [from = 0, to = 0] = nodes.find(isNode)?.range ?? [];
    return { from, to };
  }

  let spec: Spec | undefined;
  try {
    if (faults.length === 0) spec = read();
  } catch (error) {
    faults.push({ from: 0, to: 0, message: (error as Error).message });
  }
  return { spec, faults, locate };
}
