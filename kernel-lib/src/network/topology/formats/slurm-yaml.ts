import * as v from "valibot";
import { FleetlensError, quote, type Place } from "../../../core/error";
import { unknownName } from "../../../core/names";
import { theOption } from "../../../core/options";
import type { Topology } from "../topology";
import { slurmTopology, type Unit } from "./slurm";
import { slurmToruses, torusSchema } from "./slurm-torus";
import type { TextFile } from "./text-file";
import { parseYaml, shaped, wholeNumber } from "./yaml";

const name = v.pipe(v.string(), v.nonEmpty("a name"));
const hostlist = v.optional(v.string());
const switchSchema = v.strictObject({
  switch: name,
  children: hostlist,
  nodes: hostlist,
  link_speed: v.optional(v.string()),
});
const entrySchema = v.object({
  topology: name,
  cluster_default: v.optional(v.string(), "false"),
  tree: v.optional(v.object({ switches: v.array(switchSchema) })),
  block: v.optional(
    v.object({
      block_sizes: v.fallback(v.array(wholeNumber), []),
      blocks: v.array(v.strictObject({ block: name, nodes: hostlist })),
    }),
  ),
  ring: v.optional(v.object({ rings: v.array(v.strictObject({ ring: name, nodes: hostlist })) })),
  torus3d: v.optional(v.object({ toruses: v.array(torusSchema) })),
  flat: v.optional(v.unknown()),
});
const TYPES = ["tree", "block", "ring", "torus3d", "flat"] as const;

type Entry = v.InferOutput<typeof entrySchema>;
type PlaceOf = (...path: unknown[]) => Place;

/** One of the file's topologies, or one torus of several: `name/torus`. */
interface Choice {
  readonly name: string;
  readonly isDefault: boolean;
  readonly place: Place;
  /** Absent for a flat topology, which names no nodes. */
  readonly build?: () => Topology;
}

export function isSlurmYaml(line: string): boolean {
  return /^(?:-\s+)?(?:\{\s*)?(?:topology|cluster_default)\s*:/.test(line);
}

/** Takes the named topology, or else the cluster's default, or else the first that has nodes. */
export function readSlurmYaml(file: TextFile, wanted?: string): Topology {
  const choices = parseYaml(file).flatMap((document) =>
    shaped(v.array(entrySchema), document).flatMap((entry, index) =>
      choicesOf(entry, (...path) => document.placeOf([index, ...path])),
    ),
  );
  const names = new Set<string>();
  for (const { name, place } of choices) {
    if (names.has(name)) throw new FleetlensError(`${quote(name)} is defined twice.`, place);
    names.add(name);
  }
  const usable = choices.filter(({ build }) => build);
  const chosen =
    wanted === undefined
      ? (usable.find(({ isDefault }) => isDefault) ?? usable.at(0) ?? choices.at(0))
      : choices.find((choice) => choice.name === wanted);
  if (!chosen) throw unknownName("topology", wanted ?? "", [...names], { file: file.name });

  const others = usable.filter((choice) => choice !== chosen).map(({ name }) => quote(name));
  const remedy = `Choose among ${others.join(", ")} with ${theOption("name")}. For a command that lacks it, save one with fleetlens topology --format json.`;
  if (!chosen.build) {
    const cause = `The topology ${quote(chosen.name)} is flat, so it names no nodes or switches.`;
    throw new FleetlensError(others.length > 0 ? `${cause} ${remedy}` : cause, chosen.place);
  }
  const topology = chosen.build();
  if (wanted !== undefined || others.length === 0) return topology;
  const note = `The file has several topologies, and this is ${quote(chosen.name)}. ${remedy}`;
  return { ...topology, warnings: [note, ...topology.warnings] };
}

function choicesOf(entry: Entry, placeOf: PlaceOf): Choice[] {
  const { topology: name, torus3d } = entry;
  const place = placeOf();
  const types = TYPES.filter((type) => entry[type] !== undefined && entry[type] !== "false");
  if (types.length !== 1) {
    const cause = `The topology ${quote(name)} needs exactly one of ${TYPES.join(", ")}.`;
    throw new FleetlensError(cause, place);
  }
  const choice = { name, place, isDefault: /^(?:true|yes)$/i.test(entry.cluster_default) };
  if (types[0] === "flat") return [choice];
  if (!torus3d) {
    const sizes = entry.block?.block_sizes.filter((size) => size > 0);
    return [{ ...choice, build: () => slurmTopology(name, unitsOf(entry, placeOf), sizes) }];
  }

  const toruses = torus3d.toruses.map((torus, index) => ({
    ...torus,
    place: placeOf("torus3d", "toruses", index),
  }));
  const parts = toruses.map((torus): Choice => {
    const part = `${name}/${torus.name}`;
    const build = (): Topology => slurmToruses(part, [torus]);
    return { name: part, place: torus.place, isDefault: false, build };
  });
  const whole = { ...choice, build: () => slurmToruses(name, toruses) };
  return parts.length > 1 ? [whole, ...parts] : [whole];
}

function unitsOf({ tree, block, ring }: Entry, placeOf: PlaceOf): Unit[] {
  return [
    ...(tree?.switches ?? []).map(({ switch: name, nodes, children }, index): Unit => {
      const place = placeOf("tree", "switches", index);
      return { type: "switch", name, nodes, switches: children, place };
    }),
    ...(block?.blocks ?? []).map(({ block: name, nodes }, index): Unit => {
      return { type: "block", name, nodes, place: placeOf("block", "blocks", index) };
    }),
    ...(ring?.rings ?? []).map(({ ring: name, nodes }, index): Unit => {
      return { type: "ring", name, nodes, place: placeOf("ring", "rings", index) };
    }),
  ];
}
