const [quote, backslash, comma, openList, openObject, u, zero] = Buffer.from('"\\,[{u0');

/**
 * About how many values a JSON text holds, and the bytes of one copy of it in memory, parsed or
 * not. One character past Latin-1 makes V8 take two bytes for every character of a text.
 */
export function measureJson(json: Buffer): { values: number; bytes: number } {
  let values = 0;
  let continuing = 0;
  let escapes = 0;
  let escapesWide = false;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === comma || byte === openList || byte === openObject) values++;
    else if (byte === quote)
      while (++at < json.length && json[at] !== quote) {
        if ((json[at] ?? 0) >> 6 === 2) continuing++;
        else if (json[at] === backslash && json[++at] === u) {
          escapes++;
          escapesWide ||= json[at + 1] !== zero || json[at + 2] !== zero;
        }
      }
  }
  const characters = json.length - continuing;
  // Escaped characters are ASCII until they are parsed, and then each is one in place of six.
  const wide = continuing > 0 ? characters : escapesWide ? characters - 5 * escapes : 0;
  return { values, bytes: Math.max(json.length, 2 * wide) };
}
