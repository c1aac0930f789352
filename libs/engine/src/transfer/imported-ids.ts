import { randomUUID } from "node:crypto";
import { InvalidSpec } from "@scorecast/core";
import { type Db, type IdTable, isIdTaken, isUuid } from "@scorecast/store";

/**
 * What each id in a file becomes. It stays as it is unless the database already has it, so links
 * survive a move, and no id in a file can lead to another workspace's row.
 */
export class ImportedIds {
  readonly #ids = new Map<string, string>();
  readonly #defined = new Set<string>();
  /** How many scorecards and versions had to take a new id. */
  renamed = 0;

  constructor(private readonly tx: Db) {}

  /** For a row of the file. */
  async define(table: IdTable, id: unknown): Promise<string> {
    const key = keyOf(table, id);
    if (this.#defined.has(key)) throw InvalidSpec.at("id", "It is there twice.");
    this.#defined.add(key);
    const own = await this.mention(table, id);
    if (own !== id && table !== "uploads") this.renamed += 1;
    return own;
  }

  /** For a row that must have come earlier in the file. */
  require(table: IdTable, id: unknown): string {
    const key = keyOf(table, id);
    const own = this.#defined.has(key) && this.#ids.get(key);
    if (!own) throw InvalidSpec.at("", `It refers to a row of ${table} that is not in the file.`);
    return own;
  }

  /** For a row that may come later, or may have been deleted. */
  async mention(table: IdTable, id: unknown): Promise<string> {
    const key = keyOf(table, id);
    const own =
      this.#ids.get(key) ??
      ((await isIdTaken(this.tx, table, String(id))) ? randomUUID() : String(id));
    this.#ids.set(key, own);
    return own;
  }

  /** Mentions of `id` mean a version of this database's `_shared`, which no row may then claim. */
  share(id: string, sharedId: string): void {
    this.#ids.set(keyOf("registry_versions", id), sharedId);
  }
}

function keyOf(table: IdTable, id: unknown): string {
  if (typeof id !== "string" || !isUuid(id) || id !== id.toLowerCase())
    throw InvalidSpec.at("", "An id is malformed.");
  return `${table} ${id}`;
}
