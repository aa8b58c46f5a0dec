import { FleetlensError } from "../error";
import { splitQuoted } from "./quoted";
import { STACK_ROWS, stackedHeader } from "./stacked-header";
import type { Layout } from "./table";

const SEPARATORS = [",", ";", "\t", "|"];
const LINES_SEARCHED = 100;

export interface Dialect {
  readonly separator: string;
  readonly header: readonly string[];
  readonly headerLine: number;
  /** Where in the text the rows begin, and on which line. */
  readonly bodyStart: number;
  readonly bodyLine: number;
}

/**
 * Finds the header and the separator together: the line and separator that give the most known
 * column names, or failing that the most cells. Whatever is above is a title.
 */
export function sniff(file: string, text: string, layout: Layout): Dialect {
  refuseOtherText(file, text);
  // A spreadsheet whose cells were cleared still saves their separators.
  if (layout.headerIfEmpty && /^[\s,;]*$/.test(text)) {
    const header = layout.headerIfEmpty;
    return { separator: ",", header, headerLine: 1, bodyStart: text.length, bodyLine: 1 };
  }
  const declared = /^\ufeff?"?sep=([^"\n])"?[,;\t]*\n/i.exec(text);
  const separators = declared ? [declared[1]] : SEPARATORS;
  let best: { dialect: Dialect; rank: number } | undefined;
  let start = declared?.[0].length ?? (text.startsWith("\ufeff") ? 1 : 0);
  const top = { start, line: declared ? 2 : 1 };
  for (let line = declared ? 2 : 1; line <= LINES_SEARCHED && start < text.length; line++) {
    for (const separator of separators) {
      const { cells, end, isUnclosed } = splitQuoted(text, start, separator);
      const header = tidyHeader(cells);
      const known = new Set(header.filter((name) => layout.recognises(name))).size;
      const rank = known > 0 ? known + header.length / 1e7 : Math.min(header.length, 2) / 4;
      if (isUnclosed || rank <= (best?.rank ?? 0)) continue;
      const bodyLine = line + text.slice(start, end).split("\n").length;
      const dialect = { separator, header, headerLine: line, bodyStart: end + 1, bodyLine };
      best = { dialect, rank };
    }
    start = text.indexOf("\n", start) + 1 || text.length;
  }
  if (best && /[^\s,;]/.test(text))
    return stacked(text, top, best.dialect.separator, layout) ?? best.dialect;
  const cause = text.trim() === "" ? "The file is empty." : "No line looks like a header.";
  throw new FleetlensError(`${cause} It needs a line of column names, then the rows.`, { file });
}

/** For a header of several lines. */
function stacked(
  text: string,
  top: { readonly start: number; readonly line: number },
  separator: string,
  layout: Layout,
): Dialect | undefined {
  const starts = [top.start];
  const rows: string[][] = [];
  while (rows.length < STACK_ROWS && starts[rows.length] < text.length) {
    const { cells, end } = splitQuoted(text, starts[rows.length], separator);
    rows.push(cells.map((cell) => cell.trim()));
    starts.push(end + 1);
  }
  const found = stackedHeader(rows, layout);
  if (!found) return undefined;
  const bodyStart = starts[found.rows];
  const bodyLine = top.line + text.slice(top.start, bodyStart).split("\n").length - 1;
  return { separator, header: found.header, headerLine: top.line, bodyStart, bodyLine };
}

/** Without the comment sign that some tools put first, and the nameless columns at the end. */
function tidyHeader(cells: readonly string[]): string[] {
  const names = cells.map((cell) => cell.replace(/\s+/g, " ").trim());
  if (names.length > 0) names[0] = names[0].replace(/^# ?/, "");
  return names.slice(0, names.findLastIndex((name) => name !== "") + 1);
}

function refuseOtherText(file: string, text: string): void {
  const start = text.slice(0, 200).trimStart();
  if (/^<(?:!doctype|html|\?xml)/i.test(start)) {
    const cause = "This is a web page or XML, not CSV. Give the address of the raw file.";
    throw new FleetlensError(cause, { file });
  }
  if (/^(?:\[\s*)?\{\s*"/.test(start)) {
    throw new FleetlensError("This is JSON, not CSV. Save it as CSV.", { file });
  }
}
