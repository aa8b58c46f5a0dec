import { cumsum, max, sum } from "d3-array";
import { countOf } from "../../core/format";
import { Column } from "../shared/column";
import type { Drawing, Surface } from "../shared/drawing";
import { marks } from "../shared/marks";
import { shorten, textWidth } from "../shared/text-layout";
import { openTable } from "./codec";
import type { TablePayload } from "./kind";
import { cellWriters, describeLeftOut, describeSize, headingOf, type Table } from "./model";

const ROWS_DRAWN = 20;
const ROW_HEIGHT = 20;
const GAP = 16;
/** In characters. Only text is ever cut: half a number would be another number. */
const TEXT_LENGTH = { most: 80, least: 16 };

export function drawTableStill(payload: TablePayload, surface: Surface): Drawing {
  const table = openTable(payload);
  const figure = new Column(surface);
  if (table.synthetic) figure.synthetic();
  if (payload.title) figure.heading(payload.title);
  figure.note(describeSize(table));
  addTable(figure, table);
  return figure.finish();
}

/** Draws the first rows, with as many columns as fit, and adds them to the figure's words. */
export function addTable(figure: Column, table: Table): void {
  const writers = cellWriters(table);
  const shown = table.rows.slice(0, ROWS_DRAWN);
  const cutTo = (length: number): string[][] =>
    table.columns.map((column, index) =>
      [headingOf(column), ...shown.map((row) => writers[index](row[index]))].map((text, row) =>
        row === 0 || column.type === "text" ? shorten(text, length) : text,
      ),
    );
  const widthsOf = (columns: string[][]): number[] =>
    columns.map((texts) => (max(texts, (text) => textWidth(text)) ?? 0) + GAP);

  let length = TEXT_LENGTH.most;
  while (length > TEXT_LENGTH.least && sum(widthsOf(cutTo(length))) > figure.width) length -= 4;
  const widths = widthsOf(cutTo(length));
  const ends = cumsum(widths);
  const drawn = cutTo(length).filter((_, index) => index === 0 || ends[index] <= figure.width);

  const isNumber = (index: number): boolean => table.columns[index].type === "number";
  const cells = drawn.flatMap((texts, index) =>
    texts.map((text, row) => ({
      text,
      x: ends[index] - (isNumber(index) ? GAP : widths[index]),
      y: figure.top + (row + 0.5) * ROW_HEIGHT,
      align: isNumber(index) ? "right" : "left",
      fontWeight: row === 0 ? "bold" : "normal",
    })),
  );
  const rules = (drawn.at(0) ?? []).map((_, row) => ({ y: figure.top + (row + 1) * ROW_HEIGHT }));
  const line = { x: 0, x2: ends[drawn.length - 1], stroke: figure.theme.grid };
  figure.add({
    marks: [
      marks("rule", "row", rules, line),
      marks("text", "cell", cells, { baseline: "middle" }),
    ],
    height: rules.length * ROW_HEIGHT + 6,
  });

  const padded = cutTo(TEXT_LENGTH.most).map((texts, index) => {
    const longest = max(texts, (text) => text.length) ?? 0;
    return texts.map((text) => (isNumber(index) ? text.padStart(longest) : text.padEnd(longest)));
  });
  const lines = rules.map((_, row) => padded.map((texts) => texts[row]).join("  "));
  figure.words.push(...lines.map((text) => text.trimEnd()));

  const hidden = [
    [table.rows.length - shown.length, "more row"] as const,
    [table.columns.length + (table.columnsLeftOut ?? 0) - drawn.length, "more column"] as const,
  ].flatMap(([count, noun]) => (count > 0 ? countOf(count, noun) : []));
  if (hidden.length > 0) figure.note(`Not drawn: ${hidden.join(" and ")}.`);
  if (table.leftOut > 0) figure.note(describeLeftOut(table));
}
