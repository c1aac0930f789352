import { isRecord, jsonLength } from "../json.ts";
import { limits } from "../limits.ts";
import { formatPath, InvalidSpec } from "../problems.ts";

/** Under these keys a request holds users' own texts and JSON, which other limits bound. */
const contentKeys = new Set(
  `alternatives attributes body bundle case cases command config content context description draft env
   error expected expectedTools failure files graders addGraders harnessDraft headers instructions
   metadata metadataValue output outputs params prompt promptTemplate query reason relevant
   rubricDraft savedBaseline seen setup skip snapshot system task text tools trace turns value
   vars`.split(/\s+/),
);

/**
 * Refuses an overlong text anywhere else in a request's arguments. Such a text names or finds
 * something, and to look it up MikroORM makes an object of each of its characters.
 */
export function checkNameLengths(value: unknown, at: readonly PropertyKey[] = []): void {
  // The other output of a pair, where it is given as a text.
  if (typeof value === "string" && value.length > limits.nameLength && at.at(-1) !== "against")
    throw InvalidSpec.at(
      formatPath(at),
      `An id, a name or a search has at most ${limits.nameLength.toLocaleString("en")} characters. Shorten it.`,
    );
  if (Array.isArray(value))
    for (const [index, item] of value.entries()) checkNameLengths(item, [...at, index]);
  else if (isRecord(value))
    for (const [key, item] of Object.entries(value))
      if (!contentKeys.has(key)) checkNameLengths(item, [...at, key]);
}

/** Rows are stored in batches, under limits of their own. */
const rowKeys = ["cases", "outputs", "against", "savedBaseline", "traceIds"];

/** Refuses a definition, or a run's settings, that is too large to be handled in one piece. */
export function checkDefinitionSize(definition: unknown, path = ""): void {
  if (!isRecord(definition)) return;
  let room = limits.definitionBytes;
  for (const [key, item] of Object.entries(definition)) {
    if (!rowKeys.includes(key)) room -= key.length + jsonLength(item, room);
    if (room < 0)
      throw InvalidSpec.at(
        [path, key.slice(0, 100)].filter(Boolean).join("."),
        `A definition, or the settings of a run, may hold ${limits.definitionBytes / 2 ** 20} MiB in all. Shorten this, or move data into the cases.`,
      );
  }
}
