import { FleetlensError } from "../../core/error";
import { theOption } from "../../core/options";
import type { NamedBytes } from "../../core/table/gzip";
import { readDelimited } from "../../core/table/read-delimited";
import type { Layout, Table } from "../../core/table/table";
import { isBoxfishMeta, readBoxfishMeta } from "./formats/boxfish-meta";
import { isIblinkinfo, readIblinkinfo } from "./formats/iblinkinfo";
import * as infiniband from "./formats/ibnetdiscover";
import { isJson, readJson } from "./formats/json";
import { linkLayout, nodeLayout, topologyFromTables } from "./formats/node-link";
import { isSlurmConf, readSlurmConf } from "./formats/slurm-conf";
import { isSlurmYaml, readSlurmYaml } from "./formats/slurm-yaml";
import { decodeFile, linesOf, titleOf, type TextFile } from "./formats/text-file";
import { asTyped, isToolMessage } from "./formats/tool-messages";
import { misfitOf } from "./misfits";
import type { Topology } from "./topology";

export interface ParseOptions {
  /** Which topology of a Slurm `topology.yaml`. */
  readonly name?: string;
  /** A table of nodes, to go with a table of links. */
  readonly nodes?: NamedBytes;
}

export type Format = keyof typeof READERS;

const READERS = {
  slurmConf: (file: TextFile): Topology => readSlurmConf(file),
  slurmYaml: (file: TextFile, { name }: ParseOptions): Topology => readSlurmYaml(file, name),
  ibnetdiscover: (file: TextFile): Topology => infiniband.readIbnetdiscover(file),
  portList: (file: TextFile): Topology => infiniband.readPortList(file),
  iblinkinfo: (file: TextFile): Topology => readIblinkinfo(file),
  boxfish: (file: TextFile): Topology => readBoxfishMeta(file).topology,
  json: (file: TextFile): Topology => readJson(file),
  csv: (file: TextFile, { nodes }: ParseOptions): Topology => readCsv(file, nodes),
};

const LINES_SEARCHED = 200;

/** Reads a topology file of any format, which is found from its content. */
export function topologyFromBytes(bytes: NamedBytes, options: ParseOptions = {}): Topology {
  const saved = decodeFile(bytes);
  const typed = { ...saved, text: asTyped(saved.text) };
  const format = formatOf(typed);
  // In a table, such characters may be part of a name.
  const file = format === "csv" || format === "json" ? saved : typed;
  const refuse = (cause: string): never => {
    throw new FleetlensError(cause, { file: file.name });
  };
  const misfit = format === "csv" ? misfitOf(file) : undefined;
  if (misfit) refuse(misfit);
  if (linesOf(file).next().done) refuse("The file is empty, or has only comments.");
  if (options.name !== undefined && format !== "slurmYaml") {
    refuse(`This file has one topology. Leave out ${theOption("name")}.`);
  }
  if (options.nodes && format !== "csv") {
    refuse(`This file names its own nodes. Leave out ${theOption("nodes")}.`);
  }
  return READERS[format](file, options);
}

/** The first line that only one format could have settles it. */
export function formatOf(file: TextFile): Format {
  if (isJson(file.text)) return "json";
  let searched = 0;
  for (const { text } of linesOf(file)) {
    if (isSlurmConf(text)) return "slurmConf";
    if (isSlurmYaml(text)) return "slurmYaml";
    if (infiniband.isIbnetdiscover(text)) return "ibnetdiscover";
    if (infiniband.isPortList(text)) return "portList";
    if (isIblinkinfo(text)) return "iblinkinfo";
    if (isBoxfishMeta(text)) return "boxfish";
    // A sick fabric can make a tool write any number of warnings before its output.
    if (!isToolMessage(text) && ++searched === LINES_SEARCHED) break;
  }
  return "csv";
}

function readCsv(links: TextFile, nodes?: NamedBytes): Topology {
  const read = ({ name, text }: TextFile, layout: Layout): Table =>
    readDelimited({ name, bytes: new TextEncoder().encode(text) }, layout, {});
  const nodeTable = nodes && read(decodeFile(nodes), nodeLayout);
  return topologyFromTables(titleOf(links), nodeTable, read(links, linkLayout));
}
