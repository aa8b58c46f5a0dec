import type { Command } from "commander";
import { FleetlensError } from "../core/error";
import { countOf, formatCount, formatMinute } from "../core/format";
import type { Run } from "../fleet/runs/run";
import type { IngestOptions } from "../io/ingest/ingest";
import { parseNames } from "./flag-values";
import { linesOf, printable, warn } from "./text";
import { writeOut } from "./write-out";

type IngestFlags = Omit<IngestOptions, "sizes"> & { readonly sizes?: readonly string[] };

const FAILURES_LISTED = 20;

export function addIngestCommand(program: Command): void {
  program
    .command("ingest")
    .description("turn the output of HPL, STREAM, nccl-tests and others into measurements")
    .argument("<file...>", "logs: files, folders, URLs, or - for standard input")
    .option("--node <hostlist>", "the node, or the nodes that each run spans")
    .option("--time <time>", "when the runs took place")
    .option("--cluster <name>", "the cluster of the nodes")
    .option("--name-pattern <pattern>", "where paths have these, as in '{node}_{time}.log'")
    .option(
      "--time-zone <zone>",
      "the zone of times that name none (default: UTC, but this machine's in a log)",
    )
    .option("--sizes <sizes>", "the message sizes to keep, as 8,64K,4M, or all", parseNames)
    .option("--out <folder>", "write a file per run there, instead of CSV on standard output")
    .action(ingestLogs);
}

async function ingestLogs(files: string[], flags: IngestFlags): Promise<void> {
  const { ingest } = await import("../io/ingest/ingest.js");
  const { runsAsCsv } = await import("../fleet/runs/rows.js");
  const sizes = flags.sizes?.includes("all") ? "all" : flags.sizes;
  const { runs, added, skipped, notes } = await ingest(files, { ...flags, sizes });
  for (const note of notes) console.error(`note: ${printable(note)}`);
  for (const { message } of skipped) warn(message);
  const failures = runs.flatMap(failuresOf);
  for (const failure of failures.slice(0, FAILURES_LISTED)) warn(failure);
  if (failures.length > FAILURES_LISTED)
    warn(`There are ${formatCount(failures.length - FAILURES_LISTED)} more failures.`);

  if (flags.out === undefined) await writeOut([runsAsCsv(runs)]);
  else await writeOut([linesOf([summaryOf(runs, added.length, flags.out)])]);
  const faults = skipped.filter(({ isFault }) => isFault).length;
  if (faults > 0)
    throw new FleetlensError(
      `${countOf(faults, "file")} above could not be ingested. The rest was.`,
    );
}

function failuresOf({ node, tool, time, readings }: Run): string[] {
  const failed = readings.filter(({ value }) => value === null);
  return [...new Set(failed.map(({ failure }) => failure))].map((reason) => {
    const own = failed.filter(({ failure }) => failure === reason);
    const gpus = [...new Set(own.flatMap(({ part }) => ("gpu" in part ? part.gpu : [])))];
    const where = gpus.length > 0 ? `${node}, GPU ${gpus.join(", ")},` : node;
    return `${tool} failed on ${where} at ${formatMinute(+time)}. ${reason}`;
  });
}

function summaryOf(runs: readonly Run[], added: number, folder: string): string {
  const nodes = new Set(runs.map(({ node }) => node)).size;
  const tools = [...new Set(runs.map(({ tool }) => tool))].join(", ");
  const failed = runs.filter(({ readings }) => readings.some(({ value }) => value === null)).length;
  return (
    `Read ${countOf(runs.length, "run")} of ${tools} on ${countOf(nodes, "node")}` +
    `${failed > 0 ? `, of which ${formatCount(failed)} failed` : ""}. ` +
    `Added ${formatCount(added)} to ${folder}` +
    `${added < runs.length ? `, which had ${formatCount(runs.length - added)} already` : ""}.`
  );
}
