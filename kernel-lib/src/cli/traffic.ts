import { Option, type Command } from "commander";
import { addJobFlags, jobFrom, type JobFlags } from "./job-flags";
import { writeOut } from "./write-out";

interface TrafficFlags extends JobFlags {
  readonly format?: "json";
}

export function addTrafficCommand(program: Command): void {
  addJobFlags(program.command("traffic"))
    .description("model the load on each link of a network (not a prediction of run time)")
    .addOption(
      new Option("--format <format>", "every link's load, not a summary").choices(["json"]),
    )
    .action(traffic);
}

async function traffic({ format, ...flags }: TrafficFlags): Promise<void> {
  const { loadsOf } = await import("../tuning/traffic/loads.js");
  const { describeLoads, loadsJson } = await import("./traffic-output.js");

  const placed = await jobFrom(flags);
  const loads = loadsOf(placed.job, placed.mapping);
  await writeOut(format === "json" ? loadsJson(placed, loads) : [describeLoads(placed, loads)]);
}
