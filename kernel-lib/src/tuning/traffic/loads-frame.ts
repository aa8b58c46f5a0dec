import { checkArgument, objectWith } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import type { Frame } from "../../network/counters/frame";
import { aTopology, type Topology } from "../../network/topology/topology";
import { MODEL_LABEL, type Loads } from "./traffic";

const someLoads = objectWith("what linkLoads() gives, after the topology", "links", "hopBytes");

/** Loads as a frame for `network()`. A node's value is the sum over the links that it sends on. */
export function loadsFrame(topology: Topology, loads: Loads): Frame {
  checkArgument("loadsFrame", topology, aTopology);
  const { nodes, links } = topology;
  checkArgument("loadsFrame", loads, someLoads);
  if (loads.links.length !== links.length) {
    throw new FleetlensError(
      "These are not loads of this topology. Give what linkLoads() returned for it.",
    );
  }
  const sent = new Float64Array(nodes.length);
  loads.links.forEach((load, link) => (sent[links.from[link]] += load));
  return {
    label: MODEL_LABEL,
    counters: [
      {
        name: "modelled load",
        unit: loads.unit,
        nodes: { values: sent },
        links: { values: loads.links },
      },
    ],
    ...(loads.synthetic && { synthetic: true }),
  };
}
