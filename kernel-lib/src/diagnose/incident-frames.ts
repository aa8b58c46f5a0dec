import { checkArgument } from "../core/arguments";
import { describeIncident } from "../fleet/incidents/describe";
import { someIncidents, type Incident, type SomeIncidents } from "../fleet/incidents/incident";
import type { Counter, Frame } from "../network/counters/frame";
import { aTopology, type Topology } from "../network/topology/topology";
import { locate } from "./locate";
import { keyOf, type MeasuredNode } from "./match-nodes";
import { matchNodes } from "./score-frames";

/**
 * A frame for each incident, in the order given. Its nodes hold the change of its clearest metric in
 * standard deviations, and other hosts zero. Given `Findings`, synthetic data keeps its label.
 *
 * @example
 * await show(network(topology, incidentFrames(topology, findIncidents(history))));
 */
export function incidentFrames(topology: Topology, found: SomeIncidents): Frame[] {
  checkArgument("incidentFrames", topology, aTopology);
  checkArgument("incidentFrames", found, someIncidents);
  const { incidents, synthetic } =
    "incidents" in found ? found : { incidents: found, synthetic: false };
  const { nodesOf, notes } = matchNodes(topology, incidents.flatMap(nodesIn));
  return incidents.map((incident) => {
    const sigmas = signedSigmas(incident);
    const values = Float64Array.from(topology.nodes, ({ kind }) => (kind === "host" ? 0 : NaN));
    const lit = nodesIn(incident).flatMap((node) => nodesOf.get(keyOf(node)) ?? []);
    for (const index of lit) values[index] = sigmas;
    const counter: Counter = { name: "incident", unit: "σ", limit: LIMIT, nodes: { values } };
    const place = lit.length > 0 ? locate(incident, topology) : undefined;
    const all = [...(place ? [`It took in ${place.description}.`] : []), ...notes];
    return {
      time: incident.time.getTime(),
      label: describeIncident(incident),
      counters: [counter],
      ...(synthetic && { synthetic }),
      ...(all.length > 0 && { notes: all }),
    };
  });
}

/** Low, so that even a small shift of the whole fleet takes the full colour. */
const LIMIT = 1;

function nodesIn({ cluster, nodes }: Incident): MeasuredNode[] {
  return nodes.map((node) => ({ cluster, node }));
}

function signedSigmas({ metrics }: Incident): number {
  const clearest = metrics.at(0);
  return clearest ? Math.sign(clearest.change) * Math.abs(clearest.sigmas) : LIMIT;
}
