/** The little of Postgres's wire protocol that the bridge needs. A message is type, length, body. */
const headerBytes = 5;

export function message(type: string, body: string | Buffer = ""): Buffer {
  const header = Buffer.alloc(headerBytes, type);
  header.writeInt32BE(Buffer.byteLength(body) + 4, 1);
  return Buffer.concat([header, Buffer.from(body)]);
}

export function typeOf(bytes: Buffer): string {
  return String.fromCharCode(bytes[0] ?? 0);
}

/** The start of a message's body, as text. */
export function opening(bytes: Buffer): string {
  return bytes.toString("latin1", headerBytes, headerBytes + 16);
}

/** The messages of the given types in a complete reply. */
export function* messagesIn(reply: Buffer, types: string): Generator<Buffer> {
  for (let at = 0; at < reply.length; ) {
    const end = at + 1 + reply.readInt32BE(at + 1);
    if (types.includes(String.fromCharCode(reply[at] ?? 0))) yield reply.subarray(at, end);
    at = end;
  }
}

/** Cuts a client's stream into messages. Chunks are joined once, when a message is complete. */
export function messageReader(onMessage: (bytes: Buffer) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let held = 0;
  let needed = headerBytes;
  // The first message, which asks for a session, has no type.
  let typeBytes = 0;

  return (chunk) => {
    chunks.push(chunk);
    held += chunk.length;
    if (held < needed) return;
    let rest = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    for (;;) {
      needed = headerBytes;
      if (rest.length < needed) break;
      needed = typeBytes + Math.max(4, rest.readInt32BE(typeBytes));
      if (rest.length < needed) break;
      typeBytes = 1;
      onMessage(rest.subarray(0, needed));
      rest = rest.subarray(needed);
    }
    held = rest.length;
    chunks = held > 0 ? [rest] : [];
  };
}
