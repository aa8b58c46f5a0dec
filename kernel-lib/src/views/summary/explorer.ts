import { FleetlensError, quote } from "../../core/error";
import { formatCount } from "../../core/format";
import { unknownName } from "../../core/names";
import { scoresOf, type Result } from "../../fleet/detect/detect";
import { scoreHistory } from "../../fleet/detect/score-history";
import type { Scores } from "../../fleet/detect/scores";
import { resolveSettings, type Settings } from "../../fleet/detect/settings";
import { chosenClusters, findMetric } from "../../fleet/history/history";
import { countRows, packHistory } from "../shared/fleet/history-codec";
import type { Look } from "../shared/fleet/payload";
import { initialState, settingsOf, type FleetState } from "../shared/fleet/state";
import { pack } from "../shared/pack";
import type { Packed } from "../shared/view";
import { buildGrid } from "./build-grid";
import { MOST_BANDS, MOST_COLUMNS } from "./grid";
import type { SummaryPayload } from "./kind";
import type { Answer, Query } from "./protocol";
import { select, type Selection } from "./select";

/** `detailValues` is what a selection may hold to be sent whole; `nodeValues`, a clicked node. */
export const LIMITS = { detailValues: 100_000, nodeValues: 1_000_000, gridBytes: 3_500_000 };

/** Stays with the measurements, and gives a summary the part of them that it asks for. */
export class Explorer {
  private readonly first: FleetState;
  private readonly clusters: readonly string[];
  /** Only one other test is kept, as its scores outweigh the history. */
  private retested: { key: string; scores: Scores } | undefined;

  constructor(
    private readonly result: Result,
    private readonly settings: Settings,
    private readonly look: Look,
    private readonly limits: typeof LIMITS = LIMITS,
  ) {
    this.clusters = chosenClusters(result.history, result.settings);
    this.first = initialState(result.history, { kind: "overview", settings, look });
  }

  /** What is saved in the notebook. */
  summary(): SummaryPayload {
    const { first, settings, look } = this;
    const test = settingsOf(first);
    const selection = select(this.result.history, first, () => this.scores(test));
    return { kind: "overview-summary", grid: this.grid(first, test, selection), settings, look };
  }

  answer(query: Query): Answer {
    const { history } = this.result;
    if (!this.clusters.includes(query.cluster))
      throw unknownName("cluster", query.cluster, this.clusters);
    const test = resolveSettings(settingsOf({ ...this.first, ...query }));
    const metrics = query.metrics.map((name) => findMetric(history, name));
    const selection = select(history, query, () => this.scores(test));
    // Whole series, whatever the zoom: the page tests each measurement against those before it.
    const values = countRows(selection.series) * metrics.length;
    const most = query.opened === undefined ? this.limits.detailValues : this.limits.nodeValues;
    if (values > 0 && values <= most) {
      const series = [...selection.series].sort((a, b) => a.start - b.start);
      return { history: packHistory(history, series, metrics) };
    }
    if (query.opened !== undefined && values > 0) {
      throw new FleetlensError(
        `Node ${quote(query.opened)} has ${formatCount(values)} values, and a view opens at most ` +
          `${formatCount(most)}. Read a shorter time.`,
      );
    }
    return { grid: this.grid(query, test, selection) };
  }

  /** Coarser and coarser, should long names or many changes make it too large. */
  private grid(query: Query, test: Settings, selection: Selection): Packed {
    const { result, clusters, limits } = this;
    for (let step = 1; step <= MOST_COLUMNS; step *= 2) {
      const shape = {
        bands: Math.ceil(MOST_BANDS / step),
        columns: Math.ceil(MOST_COLUMNS / step),
      };
      const grid = buildGrid(result.history, this.scores(test), query, selection, shape);
      const packed = pack({ ...grid, clusters });
      if (packed.deflated.length <= limits.gridBytes) return packed;
    }
    throw new FleetlensError("The names in this history are too long for a summary. Shorten them.");
  }

  private scores(test: Settings): Scores {
    const { history, settings } = this.result;
    const key = keyOf(test);
    if (key === keyOf({ ...settings, cluster: test.cluster })) return scoresOf(this.result);
    if (this.retested?.key !== key) {
      // Lets go of the old scores before making the new.
      this.retested = undefined;
      this.retested = { key, scores: scoreHistory(history, test) };
    }
    return this.retested.scores;
  }
}

/** The settings that a control can change. */
function keyOf({ cluster, metrics, window, confidence }: Settings): string {
  return JSON.stringify([cluster, metrics, window, confidence]);
}
