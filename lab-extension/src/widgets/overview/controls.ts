import {
  formatConfidence,
  longTermWindow,
  metricLabel,
  type Mode,
} from "../../../../kernel-lib/src/browser";
import {
  button,
  checkbox,
  element,
  labelled,
  select,
  setChoices,
  type Choice,
} from "../shared/dom";
import type { Controlled } from "./session";

const CONFIDENCES = [0.9, 0.95, 0.99, 0.999, 0.9999, 0.99999, 0.999999];

export interface Controls {
  readonly node: HTMLElement;
  /** Shows and hides the controls that depend on the state. */
  refresh(): void;
}

export function createControls(session: Controlled): Controls {
  const state = session.state();
  const bands = checkbox("Bands", state.bands, (bands) => session.update({ bands }));
  bands.className = "fl-bands";
  bands.title = "Colour by probability band";
  const resetZoom = button("Reset zoom", "Show all the time", () =>
    session.update({ zoom: undefined }),
  );
  resetZoom.className = "fl-reset-zoom";
  const [cluster, metric] = [clusterControl(session), metricControl(session)];
  const confidence = select([], "", (level: string) =>
    session.update({ confidence: Number(level) }),
  );
  const node = element(
    "div",
    { className: "fl-controls", role: "group", ariaLabel: "View settings" },
    ...(session.history.clusters.length > 1 ? [labelled("Cluster", cluster)] : []),
    labelled("Metric", metric),
    modeControl(session),
    labelled("Confidence", confidence),
    ...(state.hasHeatmap
      ? [
          nodesControl(session),
          checkbox("Worst first", state.worstFirst, (worstFirst) => session.update({ worstFirst })),
          bands,
        ]
      : []),
    resetZoom,
  );
  // They keep their place, so that the figure does not jump under the pointer.
  const refresh = (): void => {
    cluster.value = session.state().cluster;
    metric.value = JSON.stringify(session.state().metrics);
    const level = session.state().confidence;
    if (confidence.value !== String(level))
      setChoices(confidence, confidenceChoices([state.confidence, level]), String(level));
    bands.classList.toggle("fl-unavailable", session.state().mode === "raw");
    resetZoom.classList.toggle("fl-unavailable", !session.state().zoom);
  };
  refresh();
  return { node, refresh };
}

function clusterControl(session: Controlled): HTMLSelectElement {
  const choices = session.history.clusters.map((name): Choice => [name, name]);
  const choose = (cluster: string): void =>
    session.update({ cluster, selected: undefined, zoom: undefined });
  return select(choices, session.state().cluster, choose);
}

function metricControl(session: Controlled): HTMLSelectElement {
  const { metrics } = session.state();
  const options = session.history.metrics.map((metric) => ({
    names: [metric.name] as readonly string[],
    label: metricLabel(metric),
  }));
  if (metrics.length > 1) options.unshift({ names: metrics, label: metrics.join(" + ") });
  const choices = options.map(({ names, label }): Choice => [JSON.stringify(names), label]);
  const choose = (names: string): void =>
    session.update({ metrics: JSON.parse(names) as string[] });
  return select(choices, JSON.stringify(metrics), choose);
}

function modeControl(session: Controlled): HTMLElement {
  const state = session.state();
  const choices: Choice<Mode>[] = [
    ["brutal", "Brutal"],
    ["long-term", `Long-term (${longTermWindow(state)} jobs)`],
  ];
  if (state.hasHeatmap) choices.push(["raw", "Raw values"]);
  return labelled(
    "Show",
    select(choices, state.mode, (mode) => session.update({ mode })),
  );
}

function confidenceChoices(others: readonly number[]): Choice[] {
  return [...new Set([...CONFIDENCES, ...others])]
    .sort((a, b) => a - b)
    .map((level): Choice => [String(level), formatConfidence(level)]);
}

function nodesControl(session: Controlled): HTMLElement {
  const input = element("input", {
    type: "search",
    value: session.state().nodes,
    placeholder: "13-16, 26",
    title: "Names, ranges, hostlists or parts of names",
    oninput: () => session.update({ nodes: input.value }),
  });
  return labelled("Nodes", input);
}
