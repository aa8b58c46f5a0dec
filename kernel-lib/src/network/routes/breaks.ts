import { quote } from "../../core/error";
import { describeEnd, endsOf } from "../topology/cable-ends";
import type { Topology } from "../topology/topology";
import type { Path, PathBreak, Routes } from "./routes";

const SWEEP =
  "Save the topology and the tables again, one straight after the other. If it is still so, " +
  "check with sminfo that a subnet manager is running, have it sweep the fabric " +
  "(kill -HUP for OpenSM), and read its log";

export const REMEDIES: Readonly<Record<PathBreak, string>> = {
  loop: `${SWEEP}. If the routes come from a file, correct that.`,
  "no-entry": `${SWEEP} for a routing engine that failed.`,
  "dead-port": `See with iblinkinfo whether that port is down. ${SWEEP}.`,
  "wrong-host": `See whether cables were swapped. ${SWEEP}.`,
  "no-table": "Save every table with dump_fts, or add this switch's with ibroute.",
};

/** Why a path to the port at the end of `last` goes no further, as a sentence. */
export function describeBreak(
  topology: Topology,
  routes: Routes,
  { links: path, broken }: Required<Path>,
  last: number,
): string {
  const { nodes, links } = topology;
  const target = describeEnd(endsOf(topology, last)[1]);
  const final = path[path.length - 1];
  const node = links.to[final];
  const { name } = nodes[node];
  switch (broken) {
    case "loop": {
      const circle = path.slice(path.findIndex((link) => links.from[link] === node));
      const ports = circle.map((link) => describeEnd(endsOf(topology, link)[0]));
      return `Packets for ${target} go round in a loop: ${[...ports, name].join(" → ")}.`;
    }
    case "no-entry":
      return `${name} has no entry for ${target}, so it drops the packets.`;
    case "dead-port": {
      const port = routes.tables[node]?.[routes.addresses[last]];
      return port === 0
        ? `${name} takes packets for ${target} to be its own.`
        : `${name} sends packets for ${target} to port ${port}, which has no cable in ${quote(topology.name)}.`;
    }
    case "wrong-host": {
      const [sender, receiver] = endsOf(topology, final).map(describeEnd);
      return `${sender} sends packets for ${target} to ${receiver}.`;
    }
    case "no-table": {
      const lack = routes.tables[node]
        ? `the entry of ${name} for ${target}`
        : `the table of ${name}`;
      return `The rest of the path is unknown, since ${quote(routes.name)} does not give ${lack}.`;
    }
  }
}
