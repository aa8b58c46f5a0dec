import { countOf, formatCount, formatNumber, formatPercent } from "../core/format";
import { shellWord } from "../io/slurm/job-script";
import { launchCommands } from "../tuning/mapping/launch";
import type { Tuning } from "../tuning/search/tune";
import { describeRouting } from "../tuning/traffic/job";
import { MODEL_LABEL, type Loads } from "../tuning/traffic/traffic";
import { formatTable, printable } from "./text";

export function describeTuning(tuning: Tuning, out: string): string {
  const { job, before, after, finished, format } = tuning;
  const { traffic, topology } = job;
  const amount = (value: number): string =>
    value < 1000 ? formatNumber(value) : formatCount(Math.round(value));
  const row = (name: string, figure: "maxLinkLoad" | "meanHops" | "hopBytes"): string[] => {
    const change = after[figure] / before[figure] - 1 || 0;
    const sign = change > 0 ? "+" : "";
    return [name, amount(before[figure]), amount(after[figure]), sign + formatPercent(change, 3)];
  };
  const name = `${traffic.name}${traffic.synthetic ? " (synthetic)" : ""}`;
  const isSame = after.links.every((load, link) => load === before.links[link]);
  const launches = launchCommands(format, shellWord(out));
  return [
    printable(`${name}: ${countOf(traffic.ranks, "rank")} on ${topology.name}`),
    printable(`Routing: ${describeRouting(job)}`),
    "",
    ...formatTable([
      ["", "Before", "After", "Change"],
      row(`Busiest link (${before.unit})`, "maxLinkLoad"),
      row("Mean hops", "meanHops"),
      row("Hop-bytes", "hopBytes"),
    ]),
    "",
    ...(finished ? [] : ["The search was cut short."]),
    `Wrote ${isSame ? "the starting mapping, as none was found better," : "the best mapping found"} to ${printable(out)}.`,
    ...launches.map(({ launcher, command }) => printable(`  ${launcher}: ${command} …`)),
    `${MODEL_LABEL}.\n`,
  ].join("\n");
}

export function tuningJson({ job, objective, before, after, finished }: Tuning): string {
  const figures = ({ maxLinkLoad, meanHops, hopBytes }: Loads): object => ({
    maxLinkLoad,
    meanHops,
    hopBytes,
  });
  const { unit, synthetic, ranks } = job.traffic;
  const facts = {
    note: MODEL_LABEL,
    objective,
    finished,
    unit,
    synthetic,
    ranks,
    routing: job.routing,
  };
  return `${JSON.stringify({ ...facts, ...figures(after), before: figures(before) })}\n`;
}
