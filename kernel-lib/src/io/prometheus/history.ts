import { FleetlensError, quote, type Place } from "../../core/error";
import { formatCount } from "../../core/format";
import { unknownName } from "../../core/names";
import {
  badOption,
  checkValues,
  numberFrom,
  rejectUnknownOptions,
  theOption,
} from "../../core/options";
import { Shape } from "../../core/table/numbers";
import type { Layout, Row, Table } from "../../core/table/table";
import { TableBuilder } from "../../core/table/table-builder";
import { USUAL_NAMES, type HistoryOptions } from "../../fleet/history/options";
import type { Selection } from "../../fleet/history/selection";
import type { PrometheusSeries } from "../../network/counters/prometheus-answer";
import type { SourceOptions } from "../tables/format";
import type { PrometheusRange } from "../tables/queries";
import { PrometheusClient, type Steps } from "./client";

const MOST_STEPS = 1_000_000;

/** A table for each query, whose columns are the time, the value, and the labels with a role. */
export async function readPrometheusRange(
  source: PrometheusRange,
  layout: Layout,
  selection: Selection,
  options: SourceOptions & HistoryOptions,
): Promise<Table[]> {
  rejectUnknownOptions(source, ["prometheus", "queries", "step"]);
  const steps = stepsOf(source, selection);
  const client = new PrometheusClient(source.prometheus, options.timeoutSeconds);
  const tables: Table[] = [];
  for (const [metric, query] of queriesOf(source, selection)) {
    const name = `${client.name}, query ${quote(metric)}`;
    const { series, warnings } = await client.range(query, steps, options.signal);
    if (series.length === 0) {
      const cause = "There is no series in this period. Check the query, since and until.";
      throw new FleetlensError(cause, { file: name });
    }
    const table = tableOf(name, metric, series, layout, options);
    tables.push({
      ...table,
      origin: { format: "Prometheus" },
      warnings: [...warnings, ...table.warnings],
    });
    options.onProgress?.({ file: name, bytesRead: 0, rowsRead: table.length });
  }
  return tables;
}

function queriesOf({ queries }: PrometheusRange, { metrics }: Selection): [string, string][] {
  const given: unknown = queries;
  const entries = typeof given === "object" && given !== null ? Object.entries(queries) : [];
  if (entries.length === 0 || entries.some(([, query]) => typeof query !== "string")) {
    throw badOption("queries", queries, 'PromQL by metric, such as { load: "node_load1" }');
  }
  const names = entries.map(([name]) => name);
  const unknown = metrics?.find((metric) => !names.includes(metric));
  if (unknown !== undefined) throw unknownName("metric", unknown, names);
  return entries.filter(([name]) => metrics?.includes(name) ?? true);
}

function stepsOf({ step: seconds = 3600 }: PrometheusRange, { since, until }: Selection): Steps {
  checkValues({ step: seconds }, { step: numberFrom(0.001) });
  const step = Math.round(seconds * 1000);
  const count = Math.ceil((Math.min(until, Date.now()) - since) / step);
  if (since === -Infinity || count < 1) {
    throw new FleetlensError(`Prometheus needs a start in the past. Give ${theOption("since")}.`);
  }
  if (count <= MOST_STEPS) return { start: since, step, count };
  throw new FleetlensError(
    `The period has ${formatCount(count)} steps; the limit is ${formatCount(MOST_STEPS)}. Take a longer step.`,
  );
}

function tableOf(
  name: string,
  metric: string,
  series: readonly PrometheusSeries[],
  layout: Layout,
  options: SourceOptions & HistoryOptions,
): Table {
  const labels = labelsRead(name, series, layout, options);
  const hasNode = options.columns?.node ?? labels.some((one) => USUAL_NAMES.node.includes(one));
  const header = ["time", metric, ...labels, ...(hasNode ? [] : ["node"])];
  const placeAt = (index: number): Place => ({
    file: `${name}, series ${JSON.stringify(series[index].labels).slice(0, 300)}`,
  });
  const start = { name, header, headerPlace: { file: name }, placeAt };
  const builder = new TableBuilder(start, layout, options);
  let point: readonly number[] = [];
  let names: readonly string[] = [];
  const row: Row = {
    text: (column) => (column < 2 ? String(point[column]) : names[column - 2]),
    readNumber(column, into) {
      into.value = point[column];
      into.shape = Number.isNaN(into.value) ? Shape.Missing : Shape.Neutral;
    },
  };
  series.forEach((one, index) => {
    const own = new Map(Object.entries(one.labels));
    const host = own.get("instance")?.replace(/:\d+$/, "") ?? "";
    names = [...labels.map((label) => own.get(label) ?? ""), host];
    for (point of one.points) builder.add(row, index);
  });
  return builder.finish();
}

/** `job` is a scrape job and `kind` no metric's name, so only a choice gives those a role. */
function labelsRead(
  file: string,
  series: readonly PrometheusSeries[],
  layout: Layout,
  { columns = {} }: HistoryOptions,
): string[] {
  const all = [...new Set(series.flatMap(({ labels }) => Object.keys(labels)))];
  const chosen = Object.values<string | undefined>({ ...columns });
  const { time, metric, value, unit, subgroup } = USUAL_NAMES;
  const misleading = ["job", ...time, ...metric, ...value, ...unit, ...subgroup];
  const unknown = chosen.find((label) => label !== undefined && !all.includes(label));
  if (unknown !== undefined) throw unknownName("label", unknown, all, { file });
  return all.filter(
    (label) => chosen.includes(label) || (layout.recognises(label) && !misleading.includes(label)),
  );
}
