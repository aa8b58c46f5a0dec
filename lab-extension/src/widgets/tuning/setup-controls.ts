import {
  PATTERNS,
  routingNames,
  trafficName,
  type Conditions,
  type Setup,
  type Study,
} from "../../../../kernel-lib/src/browser";
import { element, labelled, select, setChoices, type Choice } from "../shared/dom";

const OWN_TRAFFIC = "";

export interface SetupControls {
  readonly node: HTMLFieldSetElement;
  show(setup: Setup): void;
}

const choicesOf = (names: readonly string[]): Choice[] => names.map((name) => [name, name]);

/** The traffic, mapping, routing and ranks per node of the next trial. */
export function createSetupControls(
  study: Study,
  onChange: (conditions: Conditions, mapping: string) => void,
): SetupControls {
  const { topology, traffic, routes } = study.plan;
  const report = (): void => {
    const pattern = PATTERNS.find((name) => name === traffics.value);
    const ranksPerNode = Number(density.value);
    onChange({ pattern, routing: routings.value, ranksPerNode }, mappings.value);
  };
  const own: Choice[] = traffic ? [[OWN_TRAFFIC, `${trafficName(traffic)} (yours)`]] : [];
  const traffics = select([...own, ...choicesOf(PATTERNS)], OWN_TRAFFIC, report);
  const mappings = select([], "", report);
  const routings = select([], "", report);
  if (routes) routings.title = `"tables" follows ${routes.name}, and "shortest" is a model`;
  const density = element("input", { type: "number", step: "1", onchange: report });
  const node = element(
    "fieldset",
    {},
    labelled("Traffic", traffics),
    labelled("Mapping", mappings),
    labelled("Routing", routings),
    labelled("Ranks per node", density),
  );

  return {
    node,
    show(setup) {
      const { mapping, routing, pattern = OWN_TRAFFIC, ranksPerNode } = setup;
      const among = (names: readonly string[], name: string): Choice[] =>
        choicesOf([...new Set([...names, name])]);
      traffics.value = pattern;
      setChoices(mappings, among(study.mappingNames(setup), mapping.name), mapping.name);
      setChoices(routings, among(routingNames(topology, routes), routing), routing);
      density.min = String(Math.ceil(study.plan.ranks / study.jobOf(setup).allocation.length));
      density.valueAsNumber = ranksPerNode;
    },
  };
}
