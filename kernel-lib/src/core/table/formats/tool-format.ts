import { readNumber } from "../numbers";
import type { TableOptions } from "../options";
import type { Layout, Row, Table } from "../table";

export interface FormatOptions extends TableOptions {
  readonly defaultCluster?: string;
  readonly columns?: Readonly<Partial<Record<string, string>>>;
  readonly series?: readonly string[];
  readonly ignoreColumns?: readonly string[];
  /** Given only for a changelog or an outlier log. */
  readonly sheetWord?: string;
}

/** What one tool writes. It sees only text: decoded, with no byte order mark, and "\n" for a break. */
export interface ToolFormat {
  /** `start` is the file's first 64 kB or so, and may end anywhere. */
  recognises(start: string, options: FormatOptions): boolean;
  open(file: string, layout: Layout, options: FormatOptions): TextReader;
  /** For a tool whose files explain each other. Gets all tables of a load, and replaces its own. */
  readonly reconcile?: (tables: readonly Table[]) => Table[];
}

export interface TextReader {
  /** A chunk may end anywhere, and may be empty. */
  push(text: string): void;
  /** The file's encoding is added to the `origin` afterwards. */
  finish(): Table;
}

/** For `TableBuilder.add`, from cells that a format has rearranged. */
export function rowOf(cells: readonly string[]): Row {
  const text = (column: number): string => cells.at(column) ?? "";
  return {
    text,
    readNumber: (column, into) => readNumber(text(column), 0, text(column).length, into),
  };
}
