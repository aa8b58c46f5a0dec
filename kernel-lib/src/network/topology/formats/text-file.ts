import type { Place } from "../../../core/error";
import { ChunkDecoder } from "../../../core/table/decode";
import { unpacked, type NamedBytes } from "../../../core/table/gzip";
import { checkFileSize } from "../limits";

export interface TextFile {
  readonly name: string;
  /** Every line break is a "\n". */
  readonly text: string;
}

export interface Line {
  /** Without the spaces around it. */
  readonly text: string;
  readonly place: Place;
}

export function decodeFile(
  { name, bytes, encoding }: NamedBytes,
  checkSize: (name: string, bytes: number) => void = checkFileSize,
): TextFile {
  const decoder = new ChunkDecoder(name, encoding);
  let text = "";
  let size = 0;
  for (const piece of unpacked(name, bytes)) {
    checkSize(name, (size += piece.length));
    text += decoder.decode(piece);
  }
  text += decoder.decode();
  return { name, text: text.replace(/^\ufeff/, "") };
}

/** The lines that are neither blank nor a `#` comment. */
export function* linesOf({ name, text }: TextFile): Generator<Line> {
  for (let start = 0, line = 1; start < text.length; line++) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const content = text.slice(start, end).trim();
    if (content && !content.startsWith("#")) yield { text: content, place: { file: name, line } };
    start = end;
  }
}

/** The name without its folders, which a saved notebook should not give away. */
export function titleOf({ name }: { readonly name: string }): string {
  return name.slice(Math.max(name.lastIndexOf("/"), name.lastIndexOf("\\")) + 1) || name;
}
