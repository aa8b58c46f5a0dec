import { detached, doubled, FIRST_CAPACITY } from "./growing";
import type { PlainLines } from "./plain-lines";
import type { Row, TextColumn } from "./table";

/** Numbers distinct texts in the order they are met. */
export class Dictionary {
  readonly texts: string[] = [];
  /** The codes of the first `indexed` texts. It catches up only when a text has to be looked up. */
  private readonly codes = new Map<string, number>();
  private indexed = 0;
  /** The code of the text that sorts last, by length and then by characters. */
  private greatest = -1;

  codeOf(text: string): number {
    const { texts, codes } = this;
    // Job ids rise, so a new one needs no search among a million.
    const top = this.greatest < 0 ? undefined : texts[this.greatest];
    if (text === top) return this.greatest;
    if (top === undefined || (text.length === top.length ? text > top : text.length > top.length)) {
      return (this.greatest = texts.push(detached(text)) - 1);
    }
    for (; this.indexed < texts.length; this.indexed++)
      codes.set(texts[this.indexed], this.indexed);
    return codes.get(text) ?? texts.push(detached(text)) - 1;
  }
}

export class TextColumnBuilder {
  /** Once set, a text is not looked up, and may be among the column's texts several times. */
  mayRepeat = false;
  private readonly dictionary = new Dictionary();
  private codes = new Uint32Array(FIRST_CAPACITY);
  private length = 0;
  private lastText?: string;
  private lastCode = 0;
  /** By code, the code that last came after it. */
  private readonly successors: number[] = [];

  add(row: Row, column: number): void {
    const text = row.text(column);
    if (text !== this.lastText) {
      this.lastText = text;
      this.lastCode = this.nextCode(text);
    }
    if (this.length === this.codes.length) this.codes = doubled(this.codes);
    this.codes[this.length++] = this.lastCode;
  }

  addLines(lines: PlainLines, column: number): void {
    this.codes = lines.withRoom(this.codes, this.length);
    this.codes.set(lines.codesOf(column, this.dictionary), this.length);
    this.length += lines.count;
  }

  /** A log goes through its nodes in much the same order each time, and a guess beats a look-up. */
  private nextCode(text: string): number {
    const { dictionary, successors, lastCode } = this;
    if (this.mayRepeat) return dictionary.texts.push(detached(text)) - 1;
    const guess = successors.at(lastCode);
    if (guess !== undefined && dictionary.texts[guess] === text) return guess;
    return (successors[lastCode] = dictionary.codeOf(text));
  }

  finish(): TextColumn {
    const codes = this.codes.subarray(0, this.length);
    return { kind: "text", codes, texts: this.dictionary.texts };
  }
}
