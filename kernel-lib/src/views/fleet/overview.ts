import type { Result } from "../../detect/detect";
import { seriesOf, type Series } from "../../history/history";
import { FleetlensError, quote } from "../../support/error";
import { rejectUnknownOptions, unknownName } from "../../support/names";
import type { FleetPayload, Look, View } from "../payload";
import { packHistory } from "./history-codec";

/** How the overview is first shown. Its controls can change each of these. */
export interface OverviewOptions {
  /** Colours the measured values instead of the scores. */
  readonly raw?: boolean;
  /** Colours by probability band instead of continuously. */
  readonly bands?: boolean;
  readonly worstFirst?: boolean;
  /** Shows only these nodes, as in `13-16, 26` or `dahu-[13-16]`. */
  readonly nodes?: string;
  /** The node whose evolution is open beneath the heatmap. */
  readonly selected?: string | number;
}

export const DEFAULT_LOOK: Look = { raw: false, bands: false, worstFirst: false, nodes: "" };

/** Past this many values, the metrics that were not tested stay out of the saved output. */
const MOST_VALUES = 600_000;

/** A heatmap of a result: a row per CPU, time across. */
export function overview(result: Result, options: OverviewOptions = {}): View {
  rejectUnknownOptions(options, [...Object.keys(DEFAULT_LOOK), "selected"]);
  const series = seriesOf(result.history, result.settings.cluster);
  const selected = options.selected === undefined ? [] : seriesOfNode(series, options.selected);
  return fleetView("overview", result, series, selected.at(0), {
    raw: options.raw ?? DEFAULT_LOOK.raw,
    bands: options.bands ?? DEFAULT_LOOK.bands,
    worstFirst: options.worstFirst ?? DEFAULT_LOOK.worstFirst,
    nodes: options.nodes ?? DEFAULT_LOOK.nodes,
  });
}

/** One node's measurements and prediction region over time, with a panel per CPU. */
export function evolution(result: Result, node: string | number): View {
  const series = seriesOfNode(seriesOf(result.history, result.settings.cluster), node);
  return fleetView("evolution", result, series, series[0], DEFAULT_LOOK);
}

export function seriesOfNode(all: readonly Series[], node: string | number): Series[] {
  const name = String(node);
  const series = all.filter((one) => one.node === name);
  if (series.length === 0) throw unknownName("node", name, [...new Set(all.map((s) => s.node))]);
  if (series.some(({ cluster }) => cluster !== series[0].cluster)) {
    throw new FleetlensError(`Several clusters have a node ${quote(name)}. Give detect a cluster.`);
  }
  return series;
}

function fleetView(
  kind: FleetPayload["kind"],
  { history, settings }: Result,
  series: readonly Series[],
  selected: Series | undefined,
  look: Look,
): View {
  const rows = series.reduce((sum, { start, end }) => sum + end - start, 0);
  const metrics = history.metrics.filter(
    ({ name }) => settings.metrics.includes(name) || rows * history.metrics.length <= MOST_VALUES,
  );
  const payload: FleetPayload = {
    kind,
    history: packHistory(history, series, metrics),
    settings: { ...settings, cluster: (selected ?? series[0]).cluster },
    look: { ...look, ...(selected && { selected: selected.node }) },
  };
  return { payload };
}
