import { createHmac, randomUUID, timingSafeEqual } from "node:crypto";
import { wellFormedJson } from "../core/well-formed-json";

// tslab's own codec signs binary buffers and turns them into JSON, so comms cannot use it.

export interface Header {
  readonly msg_id: string;
  readonly msg_type: string;
  readonly username?: string;
}

export interface Message {
  readonly identities: readonly Uint8Array[];
  readonly header: Header;
  readonly parent: object;
  readonly metadata: Readonly<Record<string, unknown>>;
  readonly content: object;
  readonly buffers: readonly Uint8Array[];
}

export const PROTOCOL_VERSION = "5.3";
const DELIMITER = Buffer.from("<IDS|MSG>");
const SESSION = randomUUID();

export function createMessage(
  type: string,
  content: object,
  parent?: Message,
  buffers: readonly Uint8Array[] = [],
): Message {
  const header = {
    msg_id: randomUUID(),
    msg_type: type,
    session: SESSION,
    username: parent?.header.username ?? "",
    date: new Date().toISOString(),
    version: PROTOCOL_VERSION,
  };
  const identities = parent?.identities ?? [];
  return { identities, header, parent: parent?.header ?? {}, metadata: {}, content, buffers };
}

export function createReply(request: Message, content: object): Message {
  return createMessage(request.header.msg_type.replace(/_request$/, "_reply"), content, request);
}

export function encode(message: Message, key: string): Uint8Array[] {
  const { identities, header, parent, metadata, content, buffers } = message;
  const parts = [header, parent, metadata, content].map((part) =>
    Buffer.from(wellFormedJson(part)),
  );
  // ZeroMQ reads large buffers later, by which time a cell may have written to them again.
  const copies = buffers.map((buffer) => Buffer.from(buffer));
  return [...identities, DELIMITER, sign(parts, key), ...parts, ...copies];
}

/** Undefined unless the frames are a message signed with `key`. */
export function decode(frames: readonly Buffer[], key: string): Message | undefined {
  const start = frames.findIndex((frame) => frame.equals(DELIMITER));
  const parts = frames.slice(start + 2, start + 6);
  if (start < 0 || parts.length < 4) return undefined;

  const signature = frames[start + 1];
  const expected = sign(parts, key);
  if (signature.length !== expected.length || !timingSafeEqual(signature, expected)) {
    return undefined;
  }
  try {
    const [header, parent, metadata, content] = parts.map(
      (part): unknown => JSON.parse(part.toString()) ?? {},
    ) as [Header, object, Message["metadata"], object];
    const buffers = frames.slice(start + 6);
    return { identities: frames.slice(0, start), header, parent, metadata, content, buffers };
  } catch {
    return undefined;
  }
}

function sign(parts: readonly Buffer[], key: string): Buffer {
  if (key === "") return Buffer.alloc(0);
  const hmac = createHmac("sha256", key);
  for (const part of parts) hmac.update(part);
  return Buffer.from(hmac.digest("hex"));
}
