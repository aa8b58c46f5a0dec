import { FleetlensError } from "../error";
import { LONGEST_RECORD, tooLong } from "./records";

/** The text that should be one row. It has not been parsed. */
export interface JsonPiece {
  readonly text: string;
  readonly line: number;
  /** Which array of the file holds it, counting from 1; or 0 for none. */
  readonly array: number;
  /** True if the file ends before the row does. */
  readonly isUnended?: boolean;
}

export interface JsonSplitter {
  push(text: string): void;
  /** Returns the last line if the file ends inside an array or an object that holds rows. */
  finish(): number | undefined;
}

type Take = (piece: JsonPiece) => void;

/** Enough text to hold the longest first row, and the start of the second. */
export const JSON_SAMPLE_CHARACTERS: number = LONGEST_RECORD + 100;

export function splitterFor(file: string, sample: string, take: Take): JsonSplitter {
  if (/^\s*\{[^\n]*(?<![[,{] ?)\n\s*\{/.test(sample)) return new LineSplitter(file, take);
  const holdsArray = /^\s*\[/.test(sample) || /:\s*\[\s*\{/.test(sample);
  // As `jq` prints several objects.
  const isSequence = /^\}\s*\{/m.test(sample);
  return new NestingSplitter(file, take, holdsArray && !isSequence);
}

/** JSON Lines, where a damaged row does no harm to the next. */
class LineSplitter implements JsonSplitter {
  private held = "";
  private line = 1;

  constructor(
    private readonly file: string,
    private readonly take: Take,
  ) {}

  push(chunk: string): void {
    const lines = (this.held + chunk).split("\n");
    this.held = lines.pop() ?? "";
    for (const text of lines) {
      if (text.trim() !== "") this.take({ text, line: this.line, array: 0 });
      this.line++;
    }
    if (this.held.length > LONGEST_RECORD) throw tooLong(this.file, this.line);
  }

  finish(): undefined {
    const { held: text, line } = this;
    if (text.trim() !== "") this.take({ text, line, array: 0, isUnended: true });
  }
}

/** Cuts out the items of the outermost arrays, or else the outermost values. */
class NestingSplitter implements JsonSplitter {
  private line = 1;
  private depth = 0;
  private array = 0;
  /** The depth at which rows begin, while the text is where rows may be. */
  private rowDepth?: number;
  private row?: { text: string; readonly line: number };
  private isQuoted = false;
  private isEscaped = false;

  constructor(
    private readonly file: string,
    private readonly take: Take,
    inArrays: boolean,
  ) {
    if (!inArrays) this.rowDepth = 0;
  }

  push(chunk: string): void {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const sign = chunk[at];
      if (sign === "\n") this.line++;
      if (this.isQuoted) {
        this.isQuoted = this.isEscaped || sign !== '"';
        this.isEscaped = !this.isEscaped && sign === "\\";
        continue;
      }
      if (this.depth === this.rowDepth) {
        const isBetween = sign <= " " || sign === "," || (sign === "]" && this.depth > 0);
        if (isBetween || sign === "{") this.endRow(chunk.slice(start, at));
        if (!isBetween && !this.row) [this.row, start] = [{ text: "", line: this.line }, at];
      } else if (this.depth === 0 && this.array > 0 && sign > " ") {
        const cause =
          "There is more after the end of the JSON. Put each table in a file of its own.";
        throw new FleetlensError(cause, { file: this.file, line: this.line });
      }
      this.follow(sign);
    }
    if (!this.row) return;
    this.row.text += chunk.slice(start);
    if (this.row.text.length > LONGEST_RECORD) throw tooLong(this.file, this.row.line);
  }

  finish(): number | undefined {
    const isOpen = this.depth > 0 && this.rowDepth !== 0;
    if (!isOpen && this.row) this.take({ ...this.row, array: this.array, isUnended: true });
    return isOpen ? this.line : undefined;
  }

  private follow(sign: string): void {
    if (sign === '"') this.isQuoted = true;
    else if (sign === "{" || sign === "[") {
      this.depth++;
      if (sign === "{" || this.rowDepth !== undefined) return;
      this.rowDepth = this.depth;
      this.array++;
    } else if ((sign === "}" || sign === "]") && this.depth > 0) {
      if (this.depth !== this.rowDepth) this.depth--;
      else if (sign === "]") [this.depth, this.rowDepth] = [this.depth - 1, undefined];
    }
  }

  private endRow(rest: string): void {
    if (this.row) this.take({ text: this.row.text + rest, line: this.row.line, array: this.array });
    this.row = undefined;
  }
}
