import * as v from "valibot";
import { FleetlensError, messageOf, quote } from "../../../core/error";
import { isRecord } from "../../../core/options";
import { topologyOfLists } from "../from-rows";
import { checkGrid, gridTopology, nodeCountOf } from "../grid";
import { describeRate } from "../rate";
import { adapterPortsSchema, surveySchema } from "../survey";
import { cablesOf, type Grid, type Topology, type TopologyNode } from "../topology";
import { titleOf, type TextFile } from "./text-file";

const list = v.optional(v.array(v.unknown()));
const graphSchema = v.object({
  name: v.fallback(v.optional(v.string()), undefined),
  kind: v.fallback(v.picklist(["fat-tree", "dragonfly", "racks", "graph"]), "graph"),
  grid: v.fallback(v.optional(v.object({ sizes: v.unknown(), wraps: v.boolean() })), undefined),
  survey: v.fallback(v.optional(surveySchema), undefined),
  nodes: list,
  links: list,
  edges: list,
});

export function isJson(text: string): boolean {
  return /^\s*(?:\{|\[\s*[[\]{])/.test(text);
}

/** `{ nodes, links }` as fleetlens, NetworkX and D3 write it, or a bare list of links. */
export function readJson(file: TextFile): Topology {
  const value = parseJson(file);
  const { success, output } = v.safeParse(
    graphSchema,
    Array.isArray(value) ? { links: value } : value,
  );
  const graph = success ? output : undefined;
  const links = graph?.links ?? graph?.edges;
  if (!graph || !links) {
    const example = '{ "nodes": [{ "id": "a" }, …], "links": [{ "from": "a", "to": "b" }, …] }';
    throw new FleetlensError(`A topology in JSON is ${example}.`, { file: file.name });
  }
  const name = graph.name ?? titleOf(file);
  const plain = topologyOfLists(file.name, graph.nodes, links);
  const nodes = plain.nodes.map((node, index) => withPorts(node, graph.nodes?.[index]));
  const { kind, survey } = graph;
  const topology = { ...plain, name, kind, nodes, ...(survey && { survey }) };
  if (!graph.grid) return topology;
  const { sizes, wraps } = graph.grid;
  checkGrid(sizes, { file: file.name });
  return asGrid(topology, { sizes, wraps });
}

/** Other programs' nodes may have `ports` too, with another meaning. */
function withPorts(node: TopologyNode, given: unknown): TopologyNode {
  const { success, output } = v.safeParse(adapterPortsSchema, isRecord(given) && given.ports);
  return success ? { ...node, ports: output } : node;
}

/** What `readJson` reads, a node or a cable to a line. */
export function* jsonLines(topology: Topology): Generator<string> {
  const { name, kind, grid, survey, nodes } = topology;
  yield `${JSON.stringify({ name, kind, grid, survey }).slice(0, -1)},\n"nodes":[`;
  let separator = "\n";
  for (const node of nodes) {
    yield separator + JSON.stringify(node);
    separator = ",\n";
  }
  yield '\n],\n"links":[';
  separator = "\n";
  for (const cable of cablesOf(topology)) {
    const [from, to] = [nodes[cable.from].id, nodes[cable.to].id];
    const rate = cable.rate && describeRate(cable.rate);
    yield separator + JSON.stringify({ ...cable, from, to, rate });
    separator = ",\n";
  }
  yield "\n]}\n";
}

/** The links are believed over the stated grid, since someone may have edited them. */
function asGrid(graph: Topology, grid: Grid): Topology {
  const neighbours = ({ links: { to, starts } }: Topology, node: number): string =>
    to
      .slice(starts[node], starts[node + 1])
      .sort()
      .join();
  if (graph.nodes.length === nodeCountOf(grid.sizes)) {
    const whole = { ...gridTopology(grid, graph.nodes), name: graph.name };
    if (graph.nodes.every((_, node) => neighbours(graph, node) === neighbours(whole, node))) {
      return whole;
    }
  }
  const warning = "The nodes and links are not those of the stated grid, so it is a plain graph.";
  return { ...graph, warnings: [...graph.warnings, warning] };
}

export function parseJson({ name, text }: TextFile): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = messageOf(error);
    const line = text.slice(0, faultOffset(text.trimEnd(), message)).split("\n").length;
    const cause = message.replace(/(?: in JSON)? at position.*|, (?:\.\.\.)?".*/s, "");
    throw new FleetlensError(`This is not valid JSON: ${quote(cause)}.`, { file: name, line });
  }
}

/** An unexpected token comes with no position, so find the shortest start that has it. */
function faultOffset(text: string, message: string): number {
  const stated = / at position (\d+)/.exec(message);
  if (stated) return Math.min(Number(stated[1]), text.length);
  let [good, bad] = [0, text.length];
  while (bad - good > 1) {
    const middle = (good + bad) >>> 1;
    if (hasUnexpectedToken(text.slice(0, middle))) bad = middle;
    else good = middle;
  }
  return good;
}

function hasUnexpectedToken(text: string): boolean {
  try {
    JSON.parse(text);
    return false;
  } catch (error) {
    return messageOf(error).startsWith("Unexpected token");
  }
}
