import { FONT_SIZE } from "./theme";

/** A generous guess, since figures are laid out where no font can be measured. */
export function textWidth(text: string, fontSize: number = FONT_SIZE): number {
  return text.length * fontSize * 0.56;
}

export function wrap(text: string, width: number, fontSize: number = FONT_SIZE): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ").filter(Boolean)) {
    const joined = `${lines.at(-1) ?? ""} ${word}`;
    if (lines.length > 0 && textWidth(joined, fontSize) <= width) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines;
}

/** On one line of at most `length` characters, with an ellipsis where it was cut. */
export function shorten(text: string, length: number): string {
  const characters = Array.from(text.slice(0, 2 * length + 2).replace(/\p{Cc}/gu, " "));
  return (characters.length > length ? [...characters.slice(0, length - 1), "…"] : characters).join(
    "",
  );
}
