import { groups } from "d3-array";
import { formatCount } from "../../core/format";
import { describeNodes } from "../account/wording";
import type { Doubt } from "./doubts";
import { referenceNeeded, type Settings } from "./settings";
import type { Summary } from "./summary";

type Facts = Omit<Summary, "notes">;

const ALERTS = "`fleetlens alerts`";

const DOUBTS: Readonly<Record<Doubt["kind"], string>> = {
  failed: "The latest runs failed or have no value",
  swallowed: "The reference has swallowed recent anomalies",
  blinded: "Failed or abnormal runs in the reference have blinded the test",
};

/** All that keeps a summary from being an all-clear, in sentences. */
export function notesOn(settings: Settings, facts: Facts): string[] {
  const doubts = Object.entries(DOUBTS).flatMap(([kind, sentence]) => {
    const series = facts.doubts.filter((doubt) => doubt.kind === kind);
    return series.length > 0 ? `${sentence} for ${describeSeries(series)}.` : [];
  });
  return [...doubts, ...adviceOn(facts), ...notesOnTest(settings, facts)];
}

export function adviceOn({ doubts }: Facts): string[] {
  if (doubts.length === 0) return [];
  return [`For what is wrong now, run ${ALERTS}, which keeps bad runs out of its references.`];
}

/** What could not be tested, and what a joint test does not say. */
export function notesOnTest(settings: Settings, facts: Facts): string[] {
  const { series, shortSeries: short, singularSeries: singular, unmeasured } = facts;
  const { metrics } = settings;
  if (series === 0) return [`No measurement has ${metrics.join(" with ")}.`];
  const needed = referenceNeeded(settings) + settings.window;
  const notes = [];
  if (short > 0) {
    notes.push(
      `No verdict yet for ${short} of ${series} series: the first one needs ${needed} ` +
        "measurements, outliers aside, with no change among them." +
        (short === series ? ` Until then, ${ALERTS} can compare nodes with their peers.` : ""),
    );
  }
  if (singular > 0) {
    notes.push(
      `No verdict for ${singular} of ${series} series, whose covariance is singular: ` +
        "leave out the metric that is constant, or that follows from the others.",
    );
  }
  if (unmeasured.length > 0) {
    notes.push(
      `No run has a value of ${metrics.join(" with ")} for ${describeSeries(unmeasured)}.`,
    );
  }
  if (metrics.length > 1 && facts.scored > 0) {
    notes.push(
      `${metrics.join(" with ")} is one joint test, which can pass while one metric is far off. ` +
        `Test each by itself too, or run ${ALERTS}.`,
    );
  }
  return notes;
}

/** `3 series (nodes 4, 7 of cluster dahu)` */
export function describeSeries(series: Summary["unmeasured"]): string {
  const places = groups(series, ({ cluster }) => cluster).map(([cluster, own]) => {
    const nodes = [...new Set(own.map(({ node }) => node))];
    return `${describeNodes({ nodes })} of cluster ${cluster}`;
  });
  return `${formatCount(series.length)} series (${places.join("; ")})`;
}
