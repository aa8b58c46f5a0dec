// A table for front ends that lack the extension: its first rows, as HTML and as plain text.
import { max } from "d3-array";
import { countOf, formatCount } from "../../core/format";
import { markup, type Markup } from "../../core/markup";
import { printable } from "../../core/printable";
import { SYNTHETIC_LABEL } from "../shared/captions";
import { shorten } from "../shared/text-layout";
import { cellWriters, describeSize, headingOf, sizeOf, type Table } from "./model";

const MOST = { rows: 20, columns: 40, htmlCell: 200, textCell: 60, line: 100 };

interface ExcerptColumn {
  readonly isNumber: boolean;
  /** The heading, then the cells. */
  readonly texts: readonly string[];
}

/** Only text is ever cut: half a number would be another number. */
function excerptOf(table: Table, longest: number): { columns: ExcerptColumn[]; size: string } {
  const rows = table.rows.slice(0, MOST.rows);
  const columns = table.columns.slice(0, MOST.columns);
  const writers = cellWriters({ ...table, columns, rows });
  const cut = (text: string): string => printable(shorten(text, longest));
  const [all, shown] = [sizeOf(table), columns.filter(({ isIndex }) => !isIndex).length];
  const firsts = [
    ...(rows.length < all.rows ? [countOf(rows.length, "row")] : []),
    ...(shown < all.columns ? [countOf(shown, "column")] : []),
  ];
  const part = firsts.length > 0 ? `. Shown here: the first ${firsts.join(" and ")}.` : "";
  return {
    size: describeSize(table) + part,
    columns: columns.map((column, index) => {
      const cells = rows.map((row) => writers[index](row[index]));
      return {
        isNumber: column.type === "number",
        texts: [cut(headingOf(column)), ...(column.type === "text" ? cells.map(cut) : cells)],
      };
    }),
  };
}

const captionsOf = ({ synthetic }: Table, title: string): string[] =>
  [synthetic ? SYNTHETIC_LABEL : "", printable(title)].filter(Boolean);

export function tableHtml(table: Table, title: string): string {
  const { columns, size } = excerptOf(table, MOST.htmlCell);
  const cellsOf = (tag: "th" | "td", row: number): Markup[] =>
    columns.map(({ isNumber, texts }) => {
      const style = `text-align:${isNumber ? "right" : "left"};white-space:pre`;
      return markup`<${tag} style="${style}">${texts[row]}</${tag}>`;
    });
  const lines = (columns.at(0)?.texts ?? []).map(
    (_, row) => markup`<tr>${cellsOf(row === 0 ? "th" : "td", row)}</tr>`,
  );
  const captions = captionsOf(table, title).map((text) => markup`<p><b>${text}</b></p>`);
  // Without those classes, MathJax would take what lies between two dollars for a formula.
  return markup`<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">${captions}
    <table class="dataframe" style="table-layout:auto"><thead>${lines.slice(0, 1)}</thead>
    <tbody>${lines.slice(1)}</tbody></table>
    <p>${size}</p></div>`.text;
}

/** Columns that do not fit on a line go on below, and the rows are then numbered. */
export function tableText(table: Table, title: string): string {
  const { columns, size } = excerptOf(table, MOST.textCell);
  const padded = columns.map(pad);
  const isWrapped = widthOf(padded) > MOST.line;
  const numbers = columns.at(0)?.texts.map((_, row) => (row === 0 ? "" : formatCount(row))) ?? [];
  const hasIndex = table.columns.at(0)?.isIndex === true;
  const lead = hasIndex
    ? padded.splice(0, 1)
    : isWrapped
      ? [pad({ isNumber: true, texts: numbers })]
      : [];

  const blocks = [[...lead]];
  for (const column of padded) {
    const block = blocks[blocks.length - 1];
    const fits = block.length === lead.length || widthOf([...block, column]) <= MOST.line;
    if (fits) block.push(column);
    else blocks.push([...lead, column]);
  }
  const linesOf = (block: string[][]): string =>
    numbers
      .map((_, row) =>
        block
          .map((texts) => texts[row])
          .join("  ")
          .trimEnd(),
      )
      .join("\n");
  const body = blocks.map(linesOf).join("\n\n");
  return [...captionsOf(table, title), body, size].filter(Boolean).join("\n");
}

function pad({ isNumber, texts }: ExcerptColumn): string[] {
  const width = max(texts, (text) => text.length) ?? 0;
  return texts.map((text) => (isNumber ? text.padStart(width) : text.padEnd(width)));
}

const widthOf = (columns: readonly string[][]): number =>
  columns.map(([heading]) => heading).join("  ").length;
