import * as v from "valibot";
import { addressesOf, type Routes } from "../../network/routes/routes";
import type { Topology } from "../../network/topology/topology";
import { pack, packBytes, unpack, unpackBytes } from "../shared/pack";
import { damagedOutput, natural, packedSchema, validate } from "../shared/validate";
import type { Packed } from "../shared/view";

const routesSchema = v.object({
  name: v.string(),
  warnings: v.array(v.string()),
  /** The nodes that have a table, and those tables one after another. */
  switches: v.array(natural),
  ports: packedSchema,
});

/** The addresses follow from the topology, which is stored beside the routes. */
export function packRoutes({ name, warnings, tables }: Routes): Packed {
  const switches = tables.flatMap((table, node) => (table ? [node] : []));
  const present = tables.filter((table) => table !== undefined);
  const ports = new Uint8Array(present.length * (present.at(0)?.length ?? 0));
  present.forEach((table, index) => ports.set(table, index * table.length));
  return pack({ name, warnings, switches, ports: packBytes(ports) });
}

export function unpackRoutes(packed: Packed, topology: Topology): Routes {
  const { switches, ports: packedPorts, ...rest } = validate(routesSchema, unpack(packed));
  const addresses = addressesOf(topology);
  const size = addresses.reduce((most, address) => Math.max(most, address), 0) + 1;
  const fits =
    packedPorts.bytes === switches.length * size &&
    switches.every((node) => topology.nodes.at(node)?.kind === "switch");
  if (!fits) throw damagedOutput("its routes do not fit its topology");
  const ports = unpackBytes(packedPorts);
  const tables = topology.nodes.map((): Uint8Array | undefined => undefined);
  switches.forEach(
    (node, index) => (tables[node] = ports.subarray(index * size, (index + 1) * size)),
  );
  return { ...rest, tables, addresses };
}
