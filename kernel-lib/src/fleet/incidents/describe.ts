import { checkArgument } from "../../core/arguments";
import { describeChange, describeNodes } from "../account/wording";
import { anIncident, type Incident } from "./incident";

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const METRICS_NAMED = 3;

/** `27 Nov 2019, nodes 13–16: frequency up 0.23 GHz (12%), and it lasted` */
export function describeIncident(incident: Incident): string {
  checkArgument("describeIncident", incident, anIncident);
  const { time } = incident;
  const day = `${time.getUTCDate()} ${MONTHS[time.getUTCMonth()]} ${time.getUTCFullYear()}`;
  return `${day}, ${describeNodes(incident)}: ${describeChanges(incident)}, ${outcomeOf(incident)}`;
}

export function describeChanges({ metrics }: Incident): string {
  return metrics.slice(0, METRICS_NAMED).map(describeChange).join(", ");
}

/** A word for a table's column. */
export function statusOf({ kind, provisional }: Incident): string {
  return provisional ? "provisional" : kind;
}

function outcomeOf({ kind, provisional }: Incident): string {
  if (provisional) return "too recently to tell whether it lasts";
  return kind === "shift" ? "and it lasted" : "and it went back";
}
