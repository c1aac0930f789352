import { checkRowSize, refuse } from "../refuse.ts";
import { isObject, toText } from "../written.ts";
import { decodeText, readWhole } from "./bytes.ts";
import type { FormatInput, RawRow } from "./format.ts";
import { parseYaml, YAML_BYTES, yamlTooLarge } from "./parse-yaml.ts";
import { NOT_A_ROW, rowListKey } from "./row-list.ts";

export async function* readYaml(input: FormatInput): AsyncIterable<RawRow[]> {
  const { name, bytes, encoding, isKnown } = input;
  const chunks = await readWhole(decodeText(name, bytes, encoding), YAML_BYTES, () =>
    refuse(name, yamlTooLarge),
  );
  const { data, faults, locate } = parseYaml(chunks.join(""));
  if (faults[0]) refuse(`${name}, line ${faults[0].line}`, faults[0].message);
  if (data === null) return;
  if (isObject(data) && input.rows !== undefined)
    return yield [{ place: name, values: data, wholeFile: true }];
  const key = isObject(data) ? rowListKey(data, isKnown) : undefined;
  const list = isObject(data) && key !== undefined ? data[key] : data;
  yield [list].flat().map((values, index) => {
    const place = `${name}, line ${locate(`${key ?? ""}[${index}]`).line}`;
    if (!isObject(values)) refuse(place, NOT_A_ROW);
    checkRowSize(place, toText(values));
    return { place, values };
  });
}
