import { detached, doubled, FIRST_CAPACITY } from "./growing";
import type { Row, TextColumn } from "./table";

/** Numbers distinct texts in the order they are met. */
export class Dictionary {
  readonly texts: string[] = [];
  private readonly codes = new Map<string, number>();

  codeOf(text: string): number {
    let code = this.codes.get(text);
    if (code === undefined) {
      const copy = detached(text);
      code = this.texts.push(copy) - 1;
      this.codes.set(copy, code);
    }
    return code;
  }
}

export class TextColumnBuilder {
  private readonly dictionary = new Dictionary();
  private codes = new Uint32Array(FIRST_CAPACITY);
  private length = 0;
  private lastText?: string;
  private lastCode = 0;

  add(row: Row, column: number): void {
    const text = row.text(column);
    if (text !== this.lastText) {
      this.lastText = text;
      this.lastCode = this.dictionary.codeOf(text);
    }
    if (this.length === this.codes.length) this.codes = doubled(this.codes);
    this.codes[this.length++] = this.lastCode;
  }

  finish(): TextColumn {
    const codes = this.codes.subarray(0, this.length);
    return { kind: "text", codes, texts: this.dictionary.texts };
  }
}
