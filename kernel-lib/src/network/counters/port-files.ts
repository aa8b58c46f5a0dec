import { group } from "d3-array";
import { FleetlensError, quote } from "../../core/error";
import type { TimeSpelling } from "../../core/time/option";
import type { TextFile } from "../topology/formats/text-file";
import { exportedPorts, type ExportedSeries } from "./exported-ports";
import { isExposition, parseExposition } from "./exposition";
import { isIbqueryerrors, readIbqueryerrors } from "./ibqueryerrors";
import { FIELD_OF_METRIC } from "./infiniband";
import { locator } from "./labelled-readings";
import type { MetricOptions } from "./metrics";
import { isPerfquery, readPerfquery } from "./perfquery";
import type { PortCounters } from "./port-counters";
import { isSavedAnswer, readSavedAnswer } from "./prometheus-answer";
import { asTyped } from "../topology/formats/tool-messages";
import { cutNotes, lastComplaint } from "./tool-output";

type Options = TimeSpelling & Pick<MetricOptions, "labels" | "locate">;

const HOST_METRIC = "node_uname_info";

/** The readings in the output of ibqueryerrors or perfquery; undefined for any other text. */
export function readToolOutput(
  { name, text }: TextFile,
  spelling: TimeSpelling,
): PortCounters[] | undefined {
  const file = { name, text: asTyped(text) };
  if (isPerfquery(file.text)) return readPerfquery(file, spelling);
  return isIbqueryerrors(file.text) ? readIbqueryerrors(file, spelling) : undefined;
}

/** The readings in a tool's output, in exporters' pages, or in a saved answer of Prometheus. */
export function readPortFile(file: TextFile, options: Options): PortCounters[] {
  const readings = readToolOutput(file, options) ?? readExported(file, options);
  if (readings.some(({ ports, sweep }) => sweep ?? ports.some(hasTotals))) return readings;
  const complaint = lastComplaint(file);
  const remedy = complaint
    ? `The tool failed with ${quote(complaint)}. Mend that, and run it again.`
    : "Give the output of ibqueryerrors or perfquery, or the metrics of infiniband_exporter or " +
      "node_exporter as they are, without a function such as rate.";
  throw new FleetlensError(`It has no totals of InfiniBand ports. ${remedy}`, { file: file.name });
}

const hasTotals = ({ totals }: PortCounters["ports"][number]): boolean =>
  Object.keys(totals).length > 0;

/** `cn01` for `today/cn01.prom.gz`: the node of a page, and the counter of an answer with no name. */
export function stemOf({ name }: TextFile): string {
  return name.replace(/^.*[\\/]/, "").replace(/(?:\.(?:txt|prom|json|metrics))?(?:\.gz)?$/, "");
}

function readExported(file: TextFile, options: Options): PortCounters[] {
  const [source, locate] = [file.name, locator(options)];
  if (isSavedAnswer(file.text)) {
    const { series, warnings } = readSavedAnswer(file);
    const totals = series.map(({ labels, points }) => ({
      metric: labels.__name__ ?? "",
      labels,
      points: points.map(([time, value]) => ({ round: time, time, value })),
    }));
    return exportedPorts(totals, locate, { source, notes: warnings });
  }
  if (!isExposition(file.text)) return [];
  return exportedPorts(seriesOnPages(file, options), locate, { source, notes: cutNotes(file) });
}

function seriesOnPages(file: TextFile, spelling: TimeSpelling): ExportedSeries[] {
  const isWanted = (metric: string): boolean =>
    FIELD_OF_METRIC.has(metric) || metric === HOST_METRIC;
  const values = parseExposition(file.text, file.name, isWanted, spelling);
  const hosts = new Set(values.flatMap(({ labels }) => labels.nodename ?? []));
  if (hosts.size > 1 && values.some(({ labels }) => !labels.instance)) {
    const cause = "It has the pages of several hosts. Save each host's in a file of its own.";
    throw new FleetlensError(cause, { file: file.name });
  }
  const [instance = stemOf(file)] = hosts;
  return [...group(values, ({ labels }) => labels)].flatMap(([own, ofPort]) => {
    const labels = { instance, ...own };
    return Array.from(
      group(ofPort, ({ metric }) => metric),
      ([metric, points]) => ({
        metric,
        labels,
        points: points.map(({ time, value }, round) => ({ round, time, value })),
      }),
    );
  });
}
