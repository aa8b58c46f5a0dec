import { sum } from "d3-array";
import { formatValue } from "../network/legend";
import { networkColumn } from "../network/still";
import type { Column } from "../shared/column";
import type { Drawing, Surface } from "../shared/drawing";
import { marks } from "../shared/marks";
import { textWidth } from "../shared/text-layout";
import { changeOf, formatChange, type TrialRow } from "../shared/trial-rows";
import type { TuningPayload } from "./kind";
import { openStudy } from "./study-codec";
import { FIGURE_TITLES, SETTING_TITLES, studyRows, trialFrame, trialLabel } from "./study-view";

const LINE = 18;
const GAP = 20;
const WIDEST_CELL = 190;
/** The text has every trial; the picture has the first and the last ones. */
const MOST_DRAWN = 30;

/** The last trial, in the range of its baseline, over the table of all trials. */
export function drawTuningStill(payload: TuningPayload, surface: Surface): Drawing {
  const study = openStudy(payload);
  const last = study.trials.length - 1;
  const frames = [study.baselineOf(last), last].map((index) => trialFrame(study, index));
  const title = `${payload.title ?? study.plan.topology.name} · ${trialLabel(study, last)}`;
  const look = { title, range: "fixed", peers: [frames[0]] } as const;
  const column = networkColumn(study.plan.topology, [frames[1]], look, surface);
  const rows = studyRows(study);
  addTable(column, [
    ["Trial", ...SETTING_TITLES, ...FIGURE_TITLES],
    ...rows.map((_, index) => cellsOf(rows, index)),
  ]);
  return column.finish();
}

function cellsOf(rows: readonly TrialRow[], index: number): string[] {
  const { settings, figures, baseline } = rows[index];
  const described = figures.map((value, place) => {
    const base = baseline === index ? NaN : rows[baseline].figures[place];
    const change = formatChange(changeOf(value, base));
    return formatValue(value) + (change && ` (${change})`);
  });
  return [String(index + 1), ...settings, ...described];
}

function addTable(column: Column, lines: readonly (readonly string[])[]): void {
  const widest = (measure: (text: string) => number): number[] =>
    lines[0].map((_, place) => Math.max(...lines.map((cells) => measure(cells[place]))));
  const lengths = widest(({ length }) => length);
  for (const cells of lines) {
    const padded = cells.map((text, place) => text.padEnd(lengths[place]));
    column.words.push(padded.join("  ").trimEnd());
  }

  const widths = widest((text) => Math.min(textWidth(text) * 1.1, WIDEST_CELL));
  const drawn =
    lines.length > MOST_DRAWN
      ? [...lines.slice(0, 2), ["…"], ...lines.slice(3 - MOST_DRAWN)]
      : lines;
  const items = drawn.flatMap((cells, line) =>
    cells.map((text, place) => ({
      text,
      x: sum(widths.slice(0, place), (width) => width + GAP),
      y: column.top + (line + 1) * LINE,
      fontWeight: line === 0 ? "bold" : "normal",
    })),
  );
  const table = marks("text", "trials", items, { limit: WIDEST_CELL, fill: column.theme.text });
  column.add({ marks: [table], height: (drawn.length + 0.5) * LINE });
}
