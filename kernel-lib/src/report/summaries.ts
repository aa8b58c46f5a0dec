import { groups } from "d3-array";
import { FleetlensError } from "../core/error";
import { detect, scoresOf, type Result } from "../fleet/detect/detect";
import type { TestSettings } from "../fleet/detect/settings";
import type { History, Series } from "../fleet/history/history";
import { abnormalShare } from "../views/chart/abnormal-share";
import { histogram } from "../views/chart/histogram";
import { DEFAULT_LOOK } from "../views/overview/overview";
import { countRows, packHistory } from "../views/shared/fleet/history-codec";
import { initialState } from "../views/shared/fleet/state";
import { pack } from "../views/shared/pack";
import type { Summarised } from "../views/shared/report-page";
import { buildGrid } from "../views/summary/build-grid";
import type { SummaryPayload } from "../views/summary/kind";
import type { MetricSummary } from "../views/summary/report";
import { select } from "../views/summary/select";

/** Keeps a value outside the page's own data, and gives the name by which its script asks for it. */
export type SetAside = (value: unknown) => string;

/** A page carries this many values, which take about 2 MB. A larger cluster is summarised. */
export const MOST_PAGE_VALUES = 500_000;
/** About what is fetched to open one node. */
const BATCH_VALUES = 50_000;
/** Coarser than a notebook's, since a phone fetches three at once. */
const SHAPE = { bands: 160, columns: 125 };

/** Draws up a large cluster's figures ahead, and sets its measurements aside in batches of nodes. */
export function summarise(history: History, test: TestSettings, setAside: SetAside): Summarised {
  const { changes, outliers, metrics } = history;
  const withoutLogs = { ...history, changes: [], outliers: [] };
  return {
    metrics: metrics.map(({ name }) => [name, setAside(summariseMetric(history, name, test))]),
    logs: setAside({ changes, outliers }),
    batches: inBatches(history).map((series) => {
      const packed = packHistory(withoutLogs, series, metrics);
      return {
        part: setAside(packed),
        nodes: [...new Set(series.map(({ node }) => node))],
        bytes: packed.bytes,
        deflated: packed.deflated.length,
      };
    }),
  };
}

function summariseMetric(history: History, metric: string, test: TestSettings): MetricSummary {
  const brutal = detect(history, { ...test, metric, window: 1 });
  return {
    brutal: heatmap(brutal),
    "long-term": heatmap(detect(history, { ...test, metric })),
    raw: heatmap(brutal, { raw: true }),
    share: abnormalShare(brutal).payload,
    latest: latestRun(history, metric),
  };
}

function heatmap(result: Result, { raw = false } = {}): SummaryPayload {
  const { history, settings } = result;
  const look = { ...DEFAULT_LOOK, raw };
  const state = initialState(history, { kind: "overview", settings, look });
  const scores = scoresOf(result);
  const selection = select(history, state, () => scores);
  const grid = buildGrid(history, scores, state, selection, SHAPE);
  const packed = pack({ ...grid, clusters: history.clusters });
  return { kind: "overview-summary", grid: packed, settings, look };
}

/** More series than a chart takes are no reason to have no report. */
function latestRun(history: History, metric: string): MetricSummary["latest"] {
  try {
    return histogram(history, { metric }).payload;
  } catch (error) {
    if (error instanceof FleetlensError) return error.message;
    throw error;
  }
}

/** A node's series stay together. */
function inBatches({ series, metrics }: History): Series[][] {
  const batches: Series[][] = [];
  let values = Infinity;
  for (const [, own] of groups(series, ({ node }) => node)) {
    if (values >= BATCH_VALUES) {
      batches.push([]);
      values = 0;
    }
    batches[batches.length - 1].push(...own);
    values += countRows(own) * metrics.length;
  }
  return batches;
}
