export interface QuotedRecord {
  readonly cells: string[];
  /** The index of the record's line break, or the text's length if it has none. */
  readonly end: number;
  readonly isUnclosed: boolean;
}

/**
 * Splits the record at `start`, whose cells may be quoted as in RFC 4180. A quote that does not
 * enclose a whole cell, as in `19" rack` or `"new" fan`, is ordinary text.
 */
export function splitQuoted(text: string, start: number, separator: string): QuotedRecord {
  const endsCell = (at: number): boolean =>
    at >= text.length || text[at] === separator || text[at] === "\n";
  const afterSpaces = (from: number): number => {
    let at = from;
    while (text[at] === " ") at++;
    return at;
  };
  const cells: string[] = [];
  for (let from = start; ;) {
    const open = afterSpaces(from);
    let end = from;
    let cell: string | undefined;
    if (text[open] === '"') {
      const close = closingQuote(text, open);
      if (close < 0) return { cells: [...cells, ""], end: text.length, isUnclosed: true };
      const inside = text.slice(open + 1, close);
      end = afterSpaces(close + 1);
      if (endsCell(end)) cell = inside.replaceAll('""', '"');
      else if (inside.includes("\n")) return { cells, end, isUnclosed: true };
    }
    while (!endsCell(end)) end++;
    cells.push(cell ?? text.slice(from, end));
    if (text[end] !== separator) return { cells, end, isUnclosed: false };
    from = end + 1;
  }
}

function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}
