import { checkArgument } from "../../core/arguments";
import { rejectUnknownOptions } from "../../core/options";
import { aResult, type Result } from "../../fleet/detect/detect";
import { chosenSeries, type Metric, type Series } from "../../fleet/history/history";
import { seriesOfNode } from "../../fleet/history/node-index";
import { countRows, estimatePacked, packHistory } from "../shared/fleet/history-codec";
import type { FleetPayload, Look } from "../shared/fleet/payload";
import type { Packed, View } from "../shared/view";
import { Explorer } from "../summary/explorer";
import type { SummaryPayload } from "../summary/kind";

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

export const DEFAULT_LOOK: Look = {
  raw: false,
  bands: false,
  worstFirst: false,
  nodes: "",
  doubts: true,
};

/** Past this many values, the metrics that were not tested stay out of the saved output. */
const MOST_VALUES = 600_000;

/** The most that a saved overview takes, with its picture. */
export const MOST_OUTPUT_BYTES = 5_000_000;
/** The most measurements that a page is asked to test, however well they pack. */
export const MOST_PAGE_ROWS = 1_000_000;
/** Fewer values than this are packed with no estimate first. */
const FEW_VALUES = 200_000;
/** A sample packs less well than the whole, so only an estimate well past the limit is believed. */
const ESTIMATE_SLACK = 1.5;

const explorers = new WeakMap<View, Explorer>();

/** What can summarise an overview, and answer for its summary. */
export function explorerOf(view: View): Explorer | undefined {
  return explorers.get(view);
}

/** A heatmap of a result: a row per CPU, time across. Past 5 MB it is a summary. */
export function overview(result: Result, options: OverviewOptions = {}): View {
  checkArgument("overview", result, aResult);
  rejectUnknownOptions(options, ["raw", "bands", "worstFirst", "nodes", "selected"]);
  const series = chosenSeries(result.history, result.settings);
  const selected =
    options.selected === undefined ? undefined : seriesOfNode(series, options.selected)[0];
  const settings = { ...result.settings, cluster: (selected ?? series[0]).cluster };
  const look: Look = {
    ...DEFAULT_LOOK,
    raw: options.raw ?? DEFAULT_LOOK.raw,
    bands: options.bands ?? DEFAULT_LOOK.bands,
    worstFirst: options.worstFirst ?? DEFAULT_LOOK.worstFirst,
    nodes: options.nodes ?? DEFAULT_LOOK.nodes,
    ...(selected && { selected: selected.node }),
  };
  const explorer = new Explorer(result, settings, look);
  const history = packIfItFits(result, series);
  const payload: FleetPayload | SummaryPayload = history
    ? { kind: "overview", history, settings, look }
    : explorer.summary();
  const view = { payload };
  explorers.set(view, explorer);
  return view;
}

/** One node's measurements and prediction region over time, with a panel per CPU. */
export function evolution(result: Result, node: string | number): View {
  checkArgument("evolution", result, aResult);
  const series = seriesOfNode(chosenSeries(result.history, result.settings), node);
  const [metrics] = metricChoices(result, countRows(series));
  const payload: FleetPayload = {
    kind: "evolution",
    history: packHistory(result.history, series, metrics),
    settings: { ...result.settings, cluster: series[0].cluster },
    look: { ...DEFAULT_LOOK, selected: series[0].node },
  };
  return { payload };
}

function packIfItFits(result: Result, series: readonly Series[]): Packed | undefined {
  const rows = countRows(series);
  if (rows > MOST_PAGE_ROWS) return undefined;
  for (const metrics of metricChoices(result, rows)) {
    const isHopeless =
      rows * metrics.length > FEW_VALUES &&
      estimatePacked(result.history, series, metrics).deflated > ESTIMATE_SLACK * MOST_OUTPUT_BYTES;
    if (isHopeless) continue;
    const packed = packHistory(result.history, series, metrics);
    if (packed.deflated.length < MOST_OUTPUT_BYTES) return packed;
  }
  return undefined;
}

/** The metrics to carry, in order of preference: all if they are few enough, then the tested. */
function metricChoices({ history, settings }: Result, rows: number): (readonly Metric[])[] {
  const all = history.metrics;
  const tested = all.filter(({ name }) => settings.metrics.includes(name));
  return tested.length < all.length && rows * all.length <= MOST_VALUES ? [all, tested] : [tested];
}
