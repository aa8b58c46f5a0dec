import { resultCsv, rowReader } from "../../fleet/detect/rows";
import { visibleRows, type FleetModel } from "../shared/fleet/model";

/** The measurements on screen: the columns of `fleetlens check`, then what was measured. */
export function fleetCsv(model: FleetModel): string {
  const { history, settings, scores } = model;
  const read = rowReader(history, settings, scores);
  const rows = model.tracks.flatMap((track) =>
    visibleRows(model, track).map((row) => read(track.series, row)),
  );
  return resultCsv(rows, history.synthetic, settings.metrics);
}

export function fleetFileName({ history, state, settings }: FleetModel): string {
  const node = state.hasHeatmap ? [] : ["node", state.selected];
  const words = [state.cluster, ...node, ...settings.metrics, state.mode];
  return [...(history.synthetic ? ["synthetic"] : []), ...words].join(" ");
}
