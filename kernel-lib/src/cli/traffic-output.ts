import { countOf, formatCount, formatNumber } from "../core/format";
import { describeLink } from "../network/topology/find";
import type { PlacedJob } from "../tuning/mapping/place";
import { describeRouting } from "../tuning/traffic/job";
import { MODEL_LABEL, type Loads } from "../tuning/traffic/traffic";
import { formatTable } from "./text";

export function describeLoads({ job, mapping }: PlacedJob, loads: Loads): string {
  const { topology, traffic } = job;
  const amount = (value: number): string =>
    value < 1000 ? formatNumber(value) : formatCount(Math.round(value));
  const used = loads.links.filter((load) => load > 0).length;
  const name = [traffic.name, traffic.grid?.join("×"), traffic.synthetic && "(synthetic)"];
  const nodes = countOf(new Set(mapping.nodeOf).size, "node");
  const busiest =
    loads.busiestLink < 0
      ? "none, as nothing leaves a node"
      : `${amount(loads.maxLinkLoad)} ${loads.unit}, on ${describeLink(topology, loads.busiestLink)}`;
  const lines = formatTable([
    ["Topology", topology.name],
    ["Traffic", name.filter(Boolean).join(" ")],
    ["Mapping", `${mapping.name}, ${countOf(traffic.ranks, "rank")} on ${nodes}`],
    ["Routing", describeRouting(job)],
    ["Busiest link", busiest],
    ["Links used", `${formatCount(used)} of ${formatCount(loads.links.length)}`],
    ["Mean hops", formatNumber(loads.meanHops, 5)],
    ["Hop-bytes", `${amount(loads.hopBytes)} ${loads.unit} × hops`],
  ]);
  return `${lines.join("\n")}\n\n${MODEL_LABEL}.\n`;
}

/** One object, with a line for each link. */
export function* loadsJson({ job, mapping }: PlacedJob, loads: Loads): Generator<string> {
  const { nodes, links } = job.topology;
  const { maxLinkLoad, meanHops, hopBytes, unit, synthetic, busiestLink } = loads;
  const linkAt = (link: number): object => ({
    from: nodes[links.from[link]].id,
    to: nodes[links.to[link]].id,
    port: links.portNames[links.port[link]],
    load: loads.links[link],
  });
  const summary = {
    note: MODEL_LABEL,
    maxLinkLoad,
    meanHops,
    hopBytes,
    unit,
    synthetic,
    ranks: job.traffic.ranks,
    ranksPerNode: job.ranksPerNode,
    mapping: mapping.name,
    routing: job.routing,
    busiestLink: busiestLink < 0 ? null : linkAt(busiestLink),
  };
  yield `${JSON.stringify(summary).slice(0, -1)},"links":[`;
  for (let link = 0; link < links.length; link++)
    yield `${link > 0 ? "," : ""}\n${JSON.stringify(linkAt(link))}`;
  yield "\n]}\n";
}
