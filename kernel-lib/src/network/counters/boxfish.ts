import { FleetlensError, quote } from "../../core/error";
import { countOf, formatCount } from "../../core/format";
import type { NamedBytes } from "../../core/table/gzip";
import { readBoxfishMeta, type BoxfishMeta } from "../topology/formats/boxfish-meta";
import { decodeFile } from "../topology/formats/text-file";
import { formatOf } from "../topology/parse";
import type { Topology } from "../topology/topology";
import {
  isNumeric,
  readBoxfishTable,
  rowsByElement,
  type BoxfishColumn,
  type RowsByElement,
  type RunTable,
} from "./boxfish-table";
import { Gap, type Counter, type Frame, type Values } from "./frame";

export interface BoxfishRun {
  readonly topology: Topology;
  readonly frames: Frame[];
}

interface ArrangedTable extends RunTable {
  readonly rows: RowsByElement;
  readonly frameCount: number;
  readonly counters: readonly BoxfishColumn[];
}

const REGION = /^(?:code_)?region$/i;
const MOST_VALUES = 100e6;

/** Whether this is the meta file of a Boxfish run. */
export function isBoxfish(bytes: Uint8Array): boolean {
  try {
    return formatOf(decodeFile({ name: "", bytes })) === "boxfish";
  } catch (error) {
    if (error instanceof FleetlensError) return false;
    throw error;
  }
}

/** Frames go by the order of each id's rows, since a run may enter one region several times. */
export async function readBoxfishRun(
  metaFile: NamedBytes,
  open: (fileName: string) => Promise<NamedBytes>,
): Promise<BoxfishRun> {
  const meta = readBoxfishMeta(decodeFile(metaFile));
  const { topology } = meta;
  const read: RunTable[] = [];
  for (const entry of meta.tables) {
    read.push({ ...entry, ...readBoxfishTable(decodeFile(await open(entry.fileName))) });
  }
  const tables = read.map((table) => arrange(meta, table, read));
  const frameCount = Math.max(0, ...tables.map((table) => table.frameCount));
  const counterCount = tables.flatMap(({ counters }) => counters).length;
  if (frameCount * counterCount * (topology.nodes.length + topology.links.length) > MOST_VALUES) {
    const cause = `The run is past the limit of ${formatCount(MOST_VALUES)} values.`;
    throw new FleetlensError(`${cause} Check "dim", or take fewer rows.`, { file: metaFile.name });
  }
  const frames = Array.from({ length: counterCount > 0 ? frameCount : 0 }, (_, index) =>
    frameAt(topology, tables, index),
  );
  return { topology, frames };
}

function arrange(meta: BoxfishMeta, table: RunTable, all: readonly RunTable[]): ArrangedTable {
  const { node, source, destination } = meta.coordinates;
  const coordinates = table.holds === "nodes" ? node : [...source, ...destination];
  const hasCoordinates = ({ holds, columns }: RunTable): boolean =>
    holds === table.holds && columns.some(({ name }) => name === coordinates[0]);
  const rows = rowsByElement(meta, table, [table, ...all].find(hasCoordinates) ?? table);
  const keys = [table.field, ...coordinates];
  const counters = table.columns.filter(
    (column) => isNumeric(column) && !keys.includes(column.name) && !REGION.test(column.name),
  );
  const [first] = rows.values();
  return { ...table, rows, counters, frameCount: first.length };
}

function frameAt(topology: Topology, all: readonly ArrangedTable[], index: number): Frame {
  const tables = all.filter(({ frameCount }) => index < frameCount);
  const counters = new Map<string, Counter>();
  for (const table of tables) {
    const ofNodes = table.holds === "nodes";
    for (const column of table.counters) {
      const { length } = ofNodes ? topology.nodes : topology.links;
      const own = valuesAt(column, table.rows, index, length);
      const name = counters.has(column.name) ? `${column.name} (${table.fileName})` : column.name;
      const unit = /^(?:packets|bytes)$/.test(column.name) ? column.name : "";
      const values = ofNodes ? { nodes: own } : { nodes: sumOverPorts(topology, own), links: own };
      counters.set(name, { name, unit, ...values });
    }
  }
  const rank = ({ name, links }: Counter): number => (name === "packets" ? 0 : links ? 1 : 2);
  const ordered = [...counters.values()].sort((a, b) => rank(a) - rank(b));
  const notes = ordered.flatMap(({ name, nodes, links }) => {
    const count = (links ?? nodes).gaps?.filter((gap) => gap === Gap.overflow).length;
    const where = countOf(count ?? 0, links ? "link" : "node");
    return count ? [`${quote(name)} overflowed on ${where}, left off the scale.`] : [];
  });
  const region = regionAt(tables, index);
  const label = region === undefined ? `Frame ${index + 1}` : `Region ${region}`;
  return { label, counters: ordered, ...(notes.length > 0 && { notes }) };
}

/** A count that is negative has wrapped around. */
function valuesAt(
  column: BoxfishColumn,
  rows: RowsByElement,
  frame: number,
  length: number,
): Values {
  const values = new Float64Array(length).fill(NaN);
  let gaps: Uint8Array | undefined;
  for (const [element, own] of rows) {
    const value = column.values[own[frame]];
    if (value < 0 && column.type.includes("int")) {
      (gaps ??= new Uint8Array(length))[element] = Gap.overflow;
    } else values[element] = value;
  }
  return gaps ? { values, gaps } : { values };
}

/** A node with an overflowed port has no sum, rather than one that is too small. */
function sumOverPorts({ nodes, links }: Topology, ports: Values): Values {
  const values = new Float64Array(nodes.length).fill(NaN);
  const gaps = new Uint8Array(nodes.length);
  links.from.forEach((node, link) => {
    gaps[node] ||= ports.gaps?.[link] ?? Gap.missing;
    if (gaps[node] !== Gap.missing) values[node] = NaN;
    else if (!Number.isNaN(ports.values[link]))
      values[node] = (values[node] || 0) + ports.values[link];
  });
  return ports.gaps ? { values, gaps } : { values };
}

function regionAt(tables: readonly ArrangedTable[], frame: number): number | undefined {
  let region: number | undefined;
  for (const { columns, rows, placeOf } of tables) {
    const regions = columns.find((column) => REGION.test(column.name) && isNumeric(column))?.values;
    if (!regions) continue;
    for (const own of rows.values()) {
      const here = regions[own[frame]];
      if (here === (region ??= here)) continue;
      throw new FleetlensError(
        `This row is of region ${here}, where the others of frame ${frame + 1} are of ${region}. ` +
          "Every node and link must list the regions in the same order.",
        placeOf(own[frame]),
      );
    }
  }
  return region;
}
