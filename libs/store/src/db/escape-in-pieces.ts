import type { Platform } from "@mikro-orm/core";
import pg from "pg";

const pieceLength = 16_384;

/**
 * MikroORM writes values into its SQL, and pg escapes a text by adding one character at a time,
 * which takes 32 bytes for each until the whole is done. So a long text is handed over in pieces.
 */
export function escapeInPieces(platform: Platform): void {
  const escapeWhole = platform.escape.bind(platform);
  platform.escape = (value: unknown) => {
    if (typeof value !== "string" || value.length <= pieceLength) return escapeWhole(value);
    const pieces: string[] = [];
    for (let at = 0; at < value.length; at += pieceLength) {
      const literal = pg.escapeLiteral(value.slice(at, at + pieceLength));
      pieces.push(literal.slice(literal.indexOf("'") + 1, -1));
    }
    // pg doubles every backslash, so what is between its quotes is right in this form.
    return ` E'${pieces.join("")}'`;
  };
}
