import type { TimeSpelling } from "../time/option";

/** How to read what a table leaves open. */
export interface TableOptions extends TimeSpelling {
  /** By default other numbers settle whether 1,234 is about one or about a thousand. */
  readonly decimalMark?: "." | ",";
  /** Such as "windows-1250". By default UTF-8, UTF-16 and Windows-1252 are told apart. */
  readonly encoding?: string;
  /** Leave out and count the rows that cannot be read, instead of stopping at the first. */
  readonly skipBadRows?: boolean;
}

export type TextOptions = Pick<TableOptions, "encoding">;
