import * as v from "valibot";
import { startsOf } from "../../network/topology/builder";
import { gridNode, gridTopology, nodeCountOf } from "../../network/topology/grid";
import { checkSize } from "../../network/topology/limits";
import { describeRate, rateNamed } from "../../network/topology/rate";
import { adapterPortsSchema, surveySchema } from "../../network/topology/survey";
import type { Links, Topology, TopologyNode } from "../../network/topology/topology";
import { pack, unpack } from "../shared/pack";
import { damagedOutput, natural, validate } from "../shared/validate";
import type { Packed } from "../shared/view";

const texts = v.array(v.string());
/** Null where a node has none, and absent where none has any. */
const sparseTexts = v.optional(v.array(v.nullable(v.string())));
/** Each number less the one before it, which deflates far better. Checked once they are summed. */
const steps = v.array(v.number());

const nodesSchema = v.object({
  id: texts,
  kind: v.array(v.picklist(["host", "switch", "other"])),
  name: sparseTexts,
  host: sparseTexts,
  device: sparseTexts,
  group: sparseTexts,
  lids: v.optional(v.array(v.nullable(v.array(natural)))),
  ports: v.optional(v.array(v.nullable(adapterPortsSchema))),
});
const linksSchema = v.object({
  from: steps,
  port: steps,
  reverse: steps,
  portNames: texts,
  rates: sparseTexts,
});
const topologySchema = v.object({
  name: v.string(),
  kind: v.picklist(["torus", "mesh", "fat-tree", "dragonfly", "racks", "graph"]),
  warnings: texts,
  grid: v.optional(v.object({ sizes: v.array(natural), wraps: v.boolean() })),
  survey: v.optional(surveySchema),
  synthetic: v.optional(v.boolean()),
  nodes: v.optional(nodesSchema),
  links: v.optional(linksSchema),
});

type StoredNodes = v.InferOutput<typeof nodesSchema>;
type StoredLinks = v.InferOutput<typeof linksSchema>;

/** A grid's links follow from its sizes, and so do its nodes unless they have names of their own. */
export function packTopology(topology: Topology): Packed {
  const { name, kind, warnings, grid, survey, synthetic, nodes, links } = topology;
  const isPlain = grid && nodes.every((node, index) => isSame(node, gridNode(grid.sizes, index)));
  return pack({
    name,
    kind,
    warnings,
    grid,
    survey,
    synthetic,
    nodes: isPlain ? undefined : storeNodes(nodes),
    links: grid ? undefined : storeLinks(links),
  });
}

export function unpackTopology(packed: Packed): Topology {
  const { grid, nodes: storedNodes, links, ...rest } = validate(topologySchema, unpack(packed));
  checkSize(storedNodes?.id.length ?? 0, (links?.from.length ?? 0) / 2);
  const nodes = storedNodes && restoreNodes(storedNodes);
  if (grid) {
    if (nodes && nodes.length !== nodeCountOf(grid.sizes)) {
      throw damagedOutput("its nodes do not fill its grid");
    }
    return { ...gridTopology(grid, nodes), name: rest.name, warnings: rest.warnings };
  }
  if (!nodes?.length || !links) throw damagedOutput("its topology lacks nodes or links");
  if (rest.kind === "torus" || rest.kind === "mesh") throw damagedOutput("its grid is missing");
  return { ...rest, nodes, links: restoreLinks(links, nodes.length) };
}

const DETAILS = ["name", "host", "device", "group"] as const;

function isSame(a: TopologyNode, b: TopologyNode): boolean {
  return a.id === b.id && a.kind === b.kind && DETAILS.every((key) => a[key] === b[key]);
}

function storeNodes(nodes: readonly TopologyNode[]): StoredNodes {
  const stored: StoredNodes = {
    id: nodes.map(({ id }) => id),
    kind: nodes.map(({ kind }) => kind),
  };
  for (const key of DETAILS) {
    const column = nodes.map((node) =>
      key === "name" && node.name === node.id ? null : (node[key] ?? null),
    );
    if (column.some((text) => text !== null)) stored[key] = column;
  }
  if (nodes.some(({ lids }) => lids)) stored.lids = nodes.map(({ lids }) => lids?.slice() ?? null);
  if (nodes.some(({ ports }) => ports)) stored.ports = nodes.map(({ ports }) => ports ?? null);
  return stored;
}

function restoreNodes(stored: StoredNodes): TopologyNode[] {
  const { id: ids, kind } = stored;
  const columns = [kind, ...DETAILS.map((key) => stored[key] ?? ids)];
  if (columns.some(({ length }) => length !== ids.length) || new Set(ids).size < ids.length) {
    throw damagedOutput("its nodes are incomplete or repeated");
  }
  return ids.map((id, index) => {
    const details: Partial<Record<(typeof DETAILS)[number], string>> = {};
    for (const key of DETAILS) {
      const text = stored[key]?.[index];
      if (typeof text === "string") details[key] = text;
    }
    const [lids, ports] = [stored.lids?.[index], stored.ports?.[index]];
    return {
      id,
      kind: kind[index],
      name: id,
      ...details,
      ...(lids && { lids }),
      ...(ports && { ports }),
    };
  });
}

function storeLinks({ from, port, reverse, portNames, rates }: Links): StoredLinks {
  const stepsOf = (values: Uint32Array): number[] =>
    Array.from(values, (value, index) => value - (index > 0 ? values[index - 1] : 0));
  return {
    from: stepsOf(from),
    port: stepsOf(port),
    reverse: stepsOf(reverse),
    portNames: [...portNames],
    rates: rates?.map((rate) => (rate ? describeRate(rate) : null)),
  };
}

function restoreLinks(stored: StoredLinks, nodeCount: number): Links {
  const { portNames } = stored;
  const { length } = stored.from;
  const indices = (differences: readonly number[], count: number): Uint32Array => {
    if (differences.length !== length) throw damagedOutput("its links are incomplete");
    let sum = 0;
    return Uint32Array.from(differences, (step) => {
      sum += step;
      if (Number.isInteger(sum) && sum >= 0 && sum < count) return sum;
      throw damagedOutput("a link leads nowhere");
    });
  };
  const from = indices(stored.from, nodeCount);
  const port = indices(stored.port, portNames.length);
  const reverse = indices(stored.reverse, length);
  const isPaired = reverse.every((other, link) => other !== link && reverse[other] === link);
  if (!isPaired || stored.from.some((step) => step < 0)) {
    throw damagedOutput("its links are out of order");
  }
  const to = reverse.map((other) => from[other]);
  const links = { length, from, to, port, portNames, reverse, starts: startsOf(from, nodeCount) };
  if (!stored.rates) return links;
  if (stored.rates.length !== length) throw damagedOutput("its rates are incomplete");
  return { ...links, rates: stored.rates.map((name) => rateNamed(name ?? "")) };
}
