import { checkArgument } from "../../core/arguments";
import { formatNumber, withUnit } from "../../core/format";
import { anIncident, type Incident, type MetricChange } from "./incident";

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const STRETCHES_NAMED = 6;
const METRICS_NAMED = 3;

/** `27 Nov 2019, nodes 13–16: frequency up 0.23 GHz (12%), and it lasted` */
export function describeIncident(incident: Incident): string {
  checkArgument("describeIncident", incident, anIncident);
  const { time } = incident;
  const day = `${time.getUTCDate()} ${MONTHS[time.getUTCMonth()]} ${time.getUTCFullYear()}`;
  return `${day}, ${describeNodes(incident)}: ${describeChanges(incident)}, ${outcomeOf(incident)}`;
}

export function describeNodes({ nodes, wholeCluster }: Incident): string {
  if (wholeCluster) return `all ${nodes.length} nodes`;
  const stretches = stretchesOf(nodes);
  const more = stretches.length > STRETCHES_NAMED ? `, … (${nodes.length} in all)` : "";
  return `node${nodes.length > 1 ? "s" : ""} ${stretches.slice(0, STRETCHES_NAMED).join(", ")}${more}`;
}

export function describeChanges({ metrics }: Incident): string {
  return metrics.slice(0, METRICS_NAMED).map(describeChange).join(", ");
}

function describeChange({ name, unit, change, percent }: MetricChange): string {
  const amount = withUnit(formatNumber(Math.abs(change), 2), unit);
  const share = percent === null ? "" : ` (${formatNumber(Math.abs(percent), 2)}%)`;
  return `${name} ${change < 0 ? "down" : "up"} ${amount}${share}`;
}

/** A word for a table's column. */
export function statusOf({ kind, provisional }: Incident): string {
  return provisional ? "provisional" : kind;
}

function outcomeOf({ kind, provisional }: Incident): string {
  if (provisional) return "too recently to tell whether it lasts";
  return kind === "shift" ? "and it lasted" : "and it went back";
}

/** Three or more consecutive names become `13–16`. */
function stretchesOf(names: readonly string[]): string[] {
  const split = (name: string): [string, number] => {
    const digits = name.match(/\d+/g)?.at(-1) ?? "";
    return name.endsWith(digits)
      ? [name.slice(0, name.length - digits.length), parseInt(digits)]
      : [name, NaN];
  };
  const stretches: string[][] = [];
  for (const name of names) {
    const last = stretches.at(-1);
    const [[stem, number], [lastStem, lastNumber]] = [name, last?.at(-1) ?? ""].map(split);
    if (last && stem === lastStem && number === lastNumber + 1) last.push(name);
    else stretches.push([name]);
  }
  return stretches.flatMap((run) => (run.length > 2 ? `${run[0]}–${run[run.length - 1]}` : run));
}
