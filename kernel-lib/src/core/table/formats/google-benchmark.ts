import { group } from "d3-array";
import { listNames } from "../../names";
import type { Cells } from "../json-row";
import { fieldsOf, itemsOf, jsonResults, nodeCell, textOf } from "./json-results";
import type { ToolFormat } from "./tool-format";

/** Each benchmark has its own unit, and a metric only one. */
const NANOSECONDS: Readonly<Record<string, number | undefined>> = {
  ns: 1,
  us: 1e3,
  ms: 1e6,
  s: 1e9,
};
const TIMES = ["real_time", "cpu_time"];
const RATES: Readonly<Record<string, string>> = {
  bytes_per_second: "B/s",
  items_per_second: "1/s",
};
/** Every other number is a counter. */
const BOOKKEEPING =
  /^(?:family_index|per_family_instance_index|repetitions|repetition_index|threads|iterations)$/;
/** Before version 1.5, only the name told an aggregate. */
const AGGREGATE = /_(mean|median|stddev|cv|BigO|RMS)$/;

/** `--benchmark_format=json` and `--benchmark_out`. */
export const googleBenchmark: ToolFormat = jsonResults({
  title: "Google Benchmark",
  recognises: (start) =>
    (/^\s*\{\s*"context"\s*:/.test(start) && /"(?:num_cpus|benchmarks)"\s*:/.test(start)) ||
    (/^\s*\{\s*"benchmarks"\s*:/.test(start) && /"cpu_time"\s*:/.test(start)),
  rowsOf({ context, benchmarks }, warn) {
    const { date, host_name: host } = fieldsOf(context);
    const all = itemsOf(benchmarks);
    const skipped = all.filter((run) => run.skipped === true).map(nameOf);
    if (skipped.length > 0) warn(`Skipped, and so not read: ${listNames([...new Set(skipped)])}.`);
    const ran = all.filter((run) => run.skipped !== true);
    return [...group(ran, nameOf)].flatMap(([name, runs]) =>
      measured(runs).flatMap((run, repetition) =>
        valuesOf(run).map((cells) => ({
          ...nodeCell(host),
          time: date,
          jobid: repetition === 0 ? "" : `${textOf(date)} #${repetition + 1}`,
          "series:benchmark": name,
          ...cells,
        })),
      ),
    );
  },
});

function aggregateOf(run: Cells): string | undefined {
  if (run.run_type === "iteration") return undefined;
  return textOf(run.aggregate_name) || AGGREGATE.exec(textOf(run.name))?.[1];
}

function nameOf(run: Cells): string {
  const name = textOf(run.name);
  return textOf(run.run_name) || (aggregateOf(run) ? name.replace(AGGREGATE, "") : name);
}

/** The repetitions or, where only aggregates were reported, their median or mean. */
function measured(runs: readonly Cells[]): Cells[] {
  const named = (aggregate?: string): Cells[] =>
    runs.filter((run) => aggregateOf(run) === aggregate);
  return [named(), named("median"), named("mean")].find((some) => some.length > 0) ?? [];
}

function valuesOf(run: Cells): Cells[] {
  if (run.error_occurred === true) {
    const failure = textOf(run.error_message) || "error";
    return TIMES.map((metric) => ({ metric, value: null, unit: "ns", "run:failure": failure }));
  }
  const scale = NANOSECONDS[textOf(run.time_unit) || "ns"] ?? NaN;
  return Object.entries(run).flatMap(([metric, value]) => {
    if (typeof value !== "number" || BOOKKEEPING.test(metric)) return [];
    if (TIMES.includes(metric)) return { metric, value: value * scale, unit: "ns" };
    return { metric, value, unit: Object.hasOwn(RATES, metric) ? RATES[metric] : "" };
  });
}
