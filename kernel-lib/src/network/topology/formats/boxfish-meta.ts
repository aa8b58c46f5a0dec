import * as v from "valibot";
import { FleetlensError, quote, type Place } from "../../../core/error";
import { checkGrid, gridTopology } from "../grid";
import type { Topology } from "../topology";
import { titleOf, type TextFile } from "./text-file";
import { parseYaml, shaped, wholeNumber } from "./yaml";

/** A table of a run. `field` is its column of node or link ids. */
export interface TableEntry {
  readonly fileName: string;
  readonly holds: "nodes" | "links";
  readonly field: string;
  readonly place: Place;
}

export interface BoxfishMeta {
  readonly topology: Topology;
  readonly tables: readonly TableEntry[];
  /** The columns of a node's coordinates, and of those of a link's two ends. */
  readonly coordinates: Readonly<Record<"node" | "source" | "destination", readonly string[]>>;
}

const columnOfAxis = v.optional(v.record(v.string(), v.string()), {});
const runSchema = v.object({
  hardware: v.object({
    network: v.optional(v.picklist(["torus", "mesh"], "torus or mesh"), "torus"),
    coords: v.array(v.string()),
    dim: v.record(v.string(), wholeNumber),
    source_coords: columnOfAxis,
    destination_coords: columnOfAxis,
  }),
});
const tableSchema = v.object({
  // A file from elsewhere must not be able to name any file on this machine.
  filename: v.pipe(v.string(), v.regex(/^(?!\.\.?$)[^/\\]+$/, "the name of a file in this folder")),
  field: v.string(),
});
const isHardwareTable = (entry: unknown): entry is { type: "NODE" | "LINK" } =>
  v.is(v.object({ filetype: v.literal("table"), type: v.picklist(["NODE", "LINK"]) }), entry);

export function isBoxfishMeta(line: string): boolean {
  return /^(?:hardware|filetype):/.test(line);
}

/** The first document describes the machine, and each later one a table or a projection. */
export function readBoxfishMeta(file: TextFile): BoxfishMeta {
  const documents = parseYaml(file);
  const run = documents.at(0);
  if (!run) throw new FleetlensError("The file is empty.", { file: file.name });
  const { hardware } = shaped(runSchema, run);
  const perAxis = <T>(values: Record<string, T>, fallback: (axis: string) => T): T[] =>
    hardware.coords.map((axis) => (Object.hasOwn(values, axis) ? values[axis] : fallback(axis)));
  const place = run.placeOf(["hardware", "dim"]);
  const sizes = perAxis<number>(hardware.dim, (axis) => {
    throw new FleetlensError(`"dim" has no size for the axis ${quote(axis)}. Add it.`, place);
  });
  checkGrid(sizes, place);

  const tables = documents.flatMap((document): TableEntry[] => {
    if (!isHardwareTable(document.value)) return [];
    const { filename, field } = shaped(tableSchema, document);
    const holds = document.value.type === "NODE" ? "nodes" : "links";
    return [{ fileName: filename, holds, field, place: document.placeOf(["filename"]) }];
  });
  const grid = gridTopology({ sizes, wraps: hardware.network === "torus" });
  const coordinates = {
    node: hardware.coords,
    source: perAxis(hardware.source_coords, (axis) => `s${axis}`),
    destination: perAxis(hardware.destination_coords, (axis) => `t${axis}`),
  };
  return { topology: { ...grid, name: titleOf(file) }, tables, coordinates };
}
