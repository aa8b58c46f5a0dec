import { checkArgument } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import { aResult, type Result } from "../../fleet/detect/detect";
import type { ResultRow } from "../../fleet/detect/rows";
import { resolveSettings } from "../../fleet/detect/settings";
import { traceRow, type Trace } from "../../fleet/detect/trace";
import { chosenSeries, findMetric } from "../../fleet/history/history";
import { packHistory, unpackHistory } from "../shared/fleet/history-codec";
import { damagedOutput } from "../shared/validate";
import type { View } from "../shared/view";
import type { ExplanationPayload } from "./kind";

/**
 * The calculation for one measurement, step by step.
 *
 * @example
 * await show(explain(result, result.rows({ abnormal: true })[0]));
 */
export function explain(result: Result, row: ResultRow): View {
  checkArgument("explain", result, aResult);
  const { history, settings, series, row: index } = findTrace(result, row);
  const metrics = settings.metrics.map((name) => findMetric(history, name));
  const payload: ExplanationPayload = {
    kind: "explanation",
    history: packHistory(history, [{ ...series, end: index + 1 }], metrics),
    settings: { ...settings, cluster: series.cluster },
  };
  return { payload };
}

export function openExplanation(payload: ExplanationPayload): Trace {
  const history = unpackHistory(payload.history);
  if (history.series.length > 1) throw damagedOutput("it holds several series");
  const { metrics, ...options } = payload.settings;
  const settings = resolveSettings({ ...options, metric: metrics });
  return traceRow(history, settings, history.series[0], history.length - 1);
}

function findTrace({ history, settings }: Result, wanted: Partial<ResultRow> | undefined): Trace {
  if (!(wanted?.time instanceof Date)) {
    throw new FleetlensError(
      "explain takes one row, as in explain(result, result.rows()[0]). A filter may have found none.",
    );
  }
  const { cluster, node, cpu, jobid, time, score } = wanted;
  const series = chosenSeries(history, settings).find(
    (one) => one.cluster === cluster && one.node === node && one.cpu === cpu,
  );
  const columns = settings.metrics.map((name) => findMetric(history, name).values);
  const traces: Trace[] = [];
  for (let row = series?.start ?? 0; series && row < series.end; row++) {
    const isSame = history.time[row] === +time && history.jobids[history.job[row]] === jobid;
    if (isSame && !columns.some((values) => Number.isNaN(values[row]))) {
      traces.push(traceRow(history, settings, series, row));
    }
  }
  // A job may have measured a CPU twice at one time.
  const found =
    traces.find(({ result }) => result.score === score && result.reason === wanted.reason) ??
    traces.at(0);
  if (found) return found;
  throw new FleetlensError("This row is not in the result. Take one from result.rows().");
}
