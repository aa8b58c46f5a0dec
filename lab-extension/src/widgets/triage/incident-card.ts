import {
  acceptance,
  describeChanges,
  describeCircumstances,
  describeNodes,
  digitsToResolve,
  formatMinute,
  formatNumber,
  metricLabel,
  type Decision,
  type Incident,
  type MetricChange,
} from "../../../../kernel-lib/src/browser";
import { button, element, labelled } from "../shared/dom";

/** An incident's levels before and after, and what can be decided about it. */
export function incidentCard(
  incident: Incident,
  isDismissed: boolean,
  description: HTMLInputElement,
  decide: (decision: Decision) => void,
): HTMLElement[] {
  const { id, kind, time, lastNormal, explainedBy } = incident;
  const since = lastNormal ? `, after ${formatMinute(lastNormal.getTime())}` : "";
  const headings = ["", "Before", kind === "shift" ? "After" : "During"];
  description.placeholder = describeChanges(incident);
  const log = kind === "shift" ? "changelog" : "outlier log";
  const choices = [
    labelled("Description", description),
    button("Accept", `Add it to the ${log}`, () =>
      decide(acceptance(incident, description.value.trim())),
    ),
    isDismissed
      ? button("Reopen", "List it as open", () => decide({ type: "reopen", id }))
      : button("Dismiss", "Set it aside, with no entry in a log", () =>
          decide({ type: "dismiss", id, description: description.value.trim() }),
        ),
  ];
  return [
    element(
      "strong",
      {},
      `A ${kind} of ${describeNodes(incident)}${describeCircumstances(incident)}`,
    ),
    element("div", {}, `First seen ${formatMinute(time.getTime())}${since}`),
    element(
      "table",
      {},
      element("tr", {}, ...headings.map((text) => element("th", {}, text))),
      ...incident.metrics.map(levelsRow),
    ),
    explainedBy === null
      ? element("div", { className: "fl-controls" }, ...choices)
      : element("div", {}, `Explained by: ${explainedBy}`),
  ];
}

function levelsRow(metric: MetricChange): HTMLElement {
  const digits = Math.max(digitsToResolve(metric.before, Math.abs(metric.change)) || 0, 3);
  const levels = [metric.before, metric.after].map((level) =>
    Number.isNaN(level) ? "no value" : formatNumber(level, digits),
  );
  const label = metricLabel(metric) + (metric.levelsOf ? ` on ${metric.levelsOf}` : "");
  return element("tr", {}, ...[label, ...levels].map((text) => element("td", {}, text)));
}
