import { group, sort } from "d3-array";
import { countOf, formatDay } from "../../core/format";
import { compareNaturally } from "../../core/names";
import type { Item } from "../../core/telling/news";
import { describeNodes } from "../account/wording";
import { describeSymptom } from "../alerts/describe";
import type { OpenAlert } from "../told/standing";
import type { ToldEvent } from "../told/state";

export const SYNTHETIC = "Synthetic data.";

const METRICS_NAMED = 3;

const ENDINGS = {
  recovered: "recovered",
  accepted: "accepted in the changelog",
  withdrawn: "withdrawn, as the measurements no longer give this alert",
};

/** Faults come first. Like events of one alert, such as the steps of its widening, share a line. */
export function itemsOf(
  events: readonly ToldEvent[],
  open: readonly OpenAlert[],
): Item<ToldEvent>[] {
  const faultsFirst = sort(events, ({ severity }) => Number(severity === "notice"));
  return [...group(faultsFirst, ({ alert }) => alert)].flatMap(([id, own]) => {
    const runs: ToldEvent[][] = [];
    for (const event of own) {
      const run = runs.at(-1);
      if (run && run[0].cause === event.cause && run[0].reminder === event.reminder)
        run.push(event);
      else runs.push([event]);
    }
    const alert = open.find((one) => one.alert === id);
    return runs.map((run) => ({
      events: run,
      line: lineOf(run, run === runs.at(-1) ? alert : undefined),
    }));
  });
}

/** `alert` is how it stands after these events, if it is open then. */
function lineOf(events: readonly ToldEvent[], alert?: OpenAlert): string {
  const [first] = events;
  const { type, severity, cluster, cause, reminder } = first;
  const nodes = [...new Set(events.flatMap((event) => event.nodes))].sort(compareNaturally);
  const isWhole = !cause && alert?.nodes.length === nodes.length;
  const who = describeNodes(isWhole ? alert : { nodes });
  const day = formatDay(+events[events.length - 1].time);
  const head = `${day} ${severity} ${first.alert} ${reminder ? "still open" : type} on ${cluster}, ${who}`;
  if (cause) {
    const rest = alert ? ` It stays open for ${describeNodes({ nodes: alert.nodes })}.` : "";
    const subject = first.metrics
      .slice(0, METRICS_NAMED)
      .map(({ name }) => name)
      .join(", ");
    return `${head}: ${ENDINGS[cause]} (${first.kind === "silent" ? "was silent" : subject}).${rest}`;
  }
  const what = describeSymptom(isWhole ? alert : first);
  const since = isWhole ? `, since ${formatDay(+alert.since)}` : "";
  const more = [
    alert && !isWhole && `It now has ${countOf(alert.nodes.length, "node")}.`,
    alert?.place && `Where: ${alert.place}.`,
    reminder && `Its acknowledgement (${reminder}) has ended.`,
  ];
  return [`${head}: ${what}${since}.`, ...more].filter(Boolean).join(" ");
}
