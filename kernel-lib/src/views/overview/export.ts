import { toCsv } from "../../core/table/write-csv";
import { RESULT_COLUMNS, rowReader } from "../../fleet/detect/rows";
import { visibleRows, type FleetModel } from "../shared/fleet/model";

/** The measurements on screen: the columns of `fleetlens check`, then what was measured. */
export function fleetCsv(model: FleetModel): string {
  const { history, settings, scores } = model;
  const read = rowReader(history, settings, scores);
  const rows = model.tracks.flatMap((track) =>
    visibleRows(model, track).map((row) => {
      const result = read(track.series, row);
      return [
        ...RESULT_COLUMNS.map((key) => (key === "time" ? result.time.toISOString() : result[key])),
        ...model.metrics.map(({ values }) => values[row]),
        ...(history.synthetic ? [true] : []),
      ];
    }),
  );
  const measured = settings.metrics.map((name) => `measured ${name}`);
  return toCsv([...RESULT_COLUMNS, ...measured, ...(history.synthetic ? ["synthetic"] : [])], rows);
}

export function fleetFileName({ history, state, settings }: FleetModel): string {
  const node = state.hasHeatmap ? [] : ["node", state.selected];
  const words = [state.cluster, ...node, ...settings.metrics, state.mode];
  return [...(history.synthetic ? ["synthetic"] : []), ...words].join(" ");
}
