import { Option, type Command } from "commander";
import { encodingFlag } from "./read-flags";
import { warn } from "./text";
import { writeOut } from "./write-out";

interface TopologyFlags {
  readonly name?: string;
  readonly nodes?: string;
  readonly encoding?: string;
  readonly format?: "json";
}

export function addTopologyCommand(program: Command): void {
  program
    .command("topology")
    .description("describe a network from a Slurm, ibnetdiscover, Boxfish, CSV or JSON file")
    .argument("<file>", "a file, a URL, or - for standard input")
    .option("--name <name>", "which topology of a Slurm topology.yaml")
    .option("--nodes <file>", "a CSV file of nodes, to go with one of links")
    .addOption(encodingFlag())
    .addOption(new Option("--format <format>", "nodes and cables, not a summary").choices(["json"]))
    .action(topology);
}

async function topology(file: string, { format, ...options }: TopologyFlags): Promise<void> {
  const { readTopology } = await import("../io/network/read-topology.js");
  const { jsonLines } = await import("../network/topology/formats/json.js");
  const { describeTopology } = await import("./topology-summary.js");

  const network = await readTopology(file, options);
  for (const warning of network.warnings) warn(warning);
  await writeOut(format === "json" ? jsonLines(network) : [describeTopology(network)]);
}
