import { countOf } from "../../core/format";
import { toCsv } from "../../core/table/write-csv";
import { Column } from "../shared/column";
import type { Drawing, Surface } from "../shared/drawing";
import { drawText } from "../shared/key";
import { framed, type Box } from "../shared/marks";
import { FONT_SIZE, inksOf } from "../shared/theme";
import { openDiagnosis } from "./diagnostics";
import { alarmFinding, FEWEST_ERRORS, memoryFinding, shapeFinding, type Finding } from "./findings";
import type { DiagnosticsPayload } from "./kind";
import { alarmPlot, lagPlot, quantilePlot } from "./plots";

interface Panel {
  readonly finding: Finding;
  readonly plot: (box: Box) => object[];
}

const NARROWEST_PANEL = 280;
const GAP = 16;
const PLOT = { left: 58, height: 180, foot: 44 };

export function drawDiagnostics(payload: DiagnosticsPayload, surface: Surface): Drawing {
  const { settings } = payload;
  const { theme } = surface;
  const diagnosis = openDiagnosis(payload);
  const column = new Column(surface);
  if (payload.synthetic) column.synthetic();
  column.heading(`${payload.title} · do the test's assumptions hold?`);
  if (diagnosis.errors < FEWEST_ERRORS) {
    const count = countOf(diagnosis.errors, "scored measurement");
    column.note(`Too early to tell, with ${count}: these checks need ${FEWEST_ERRORS}.`);
    return column.finish();
  }
  column.note(
    "Logged changes and outliers do not count. Lines show the ideal, and bands what chance allows.",
  );
  const panels: Panel[] = [
    { finding: shapeFinding(diagnosis), plot: (box) => quantilePlot(diagnosis, box, theme) },
    { finding: memoryFinding(diagnosis), plot: (box) => lagPlot(diagnosis, box, theme) },
    {
      finding: alarmFinding(diagnosis, settings),
      plot: (box) => alarmPlot(diagnosis, settings, box, theme),
    },
  ];
  const fitsAcross = column.width >= panels.length * NARROWEST_PANEL;
  for (const row of fitsAcross ? [panels] : panels.map((panel) => [panel])) addRow(column, row);
  return column.finish();
}

function addRow(column: Column, panels: readonly Panel[]): void {
  const { theme } = column;
  const width = (column.width - GAP * (panels.length - 1)) / panels.length;
  const headlines = panels.map(({ finding: { headline, isFine } }) => {
    const fill = isFine ? theme.text : inksOf(theme).warning;
    return drawText(headline, { fill, fontSize: 12, fontWeight: "bold" }, 10, width);
  });
  const top = 18 + Math.max(...headlines.map(({ height }) => height));
  const foot = top + PLOT.height + PLOT.foot;
  const parts = panels.map(({ finding, plot }, index) => {
    column.words.push(`${finding.headline}. ${finding.sentence}`);
    const text = drawText(finding.sentence, { fill: theme.text, fontSize: FONT_SIZE }, foot, width);
    const drawn = plot({ left: PLOT.left, top, width: width - PLOT.left - 6, height: PLOT.height });
    const box = { left: index * (width + GAP), top: column.top, width, height: foot + text.height };
    const marks = [...headlines[index].marks, ...drawn, ...text.marks];
    return { mark: framed(box, { marks }), height: box.height };
  });
  const height = Math.max(...parts.map((part) => part.height));
  column.add({ marks: parts.map(({ mark }) => mark), height });
}

/** The points of the three plots. */
export function diagnosticsCsv(payload: DiagnosticsPayload): string {
  const { quantiles, lags, alarms, tested } = openDiagnosis(payload);
  const rows = [
    ...quantiles.map(({ expected, observed }) => ["quantile", null, expected, observed]),
    ...lags.map(({ correlation }, index) => ["autocorrelation", index + 1, 0, correlation]),
    ...alarms.map(({ confidence, seen }) => [
      "alarms",
      confidence,
      tested * (1 - confidence),
      seen,
    ]),
  ];
  const columns = ["plot", "at", "expected", "seen"];
  if (!payload.synthetic) return toCsv(columns, rows);
  return toCsv(
    [...columns, "synthetic"],
    rows.map((row) => [...row, true]),
  );
}
