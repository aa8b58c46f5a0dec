import { Option, type Command } from "commander";
import { FleetlensError, quote } from "../core/error";
import type { Subjects } from "../fleet/history/history";
import type { JobGiven } from "../io/slurm/diagnose-job";
import { leastChangeFlag } from "./alerts";
import { addFabricFlags, argumentOf, fabricFrom, type FabricFlags } from "./fabric-flags";
import { addSubjectFlags, historyOf, teller } from "./histories";
import { addReadFlags, list, type ReadFlags } from "./read-flags";
import { FAULT_FOUND } from "./status";
import { writeOut } from "./write-out";

interface DiagnosisFlags extends ReadFlags, FabricFlags, Subjects {
  readonly nodes?: string;
  readonly start?: string;
  readonly end?: string;
  readonly jobs?: readonly string[];
  readonly history?: readonly string[];
  readonly topology?: string;
  readonly leastChange?: Readonly<Record<string, string>>;
  readonly failOn?: "fault";
  readonly all?: true;
  readonly format?: "json" | "hostlist";
}

export function addJobCommand(program: Command): void {
  const command = program
    .command("job")
    .description("say whether a job is slow because of a node or the network")
    .argument("[id]", "the job's id in Slurm")
    .option("--nodes <hostlist>", "the job's nodes, in place of an id")
    .option("--start <time>", "when the job on those nodes started (default: it runs now)")
    .option("--end <time>", "when it ended")
    .option("--jobs <file>", "saved output of scontrol, squeue or sacct (default: ask them)", list)
    .option("--history <file>", "the nodes' measurements: a file, a folder or a glob", list)
    .option("--topology <file>", "the cabling");
  addSubjectFlags(addFabricFlags(command))
    .addOption(leastChangeFlag())
    .addOption(
      new Option("--fail-on <severity>", "exit with 1 if a suspect has a fault").choices(["fault"]),
    )
    .option("--all", "list every suspect")
    .addOption(
      new Option("--format <format>", "for a program, not a summary").choices(["json", "hostlist"]),
    );
  addReadFlags(command).action((id: string | undefined, flags: DiagnosisFlags) =>
    // With --nodes there is no id that a list of files could have taken.
    diagnose(flags.nodes === undefined ? argumentOf(command) : id, flags),
  );
}

async function diagnose(id: string | undefined, flags: DiagnosisFlags): Promise<void> {
  const { checkHasTopology, diagnoseFound, lookUpJob } =
    await import("../io/slurm/diagnose-job.js");
  const { readJobs } = await import("../io/slurm/read-jobs.js");
  const { jobText } = await import("./job-output.js");
  const { topology, history, metrics, cluster, clusters, leastChange, timeZone, encoding } = flags;
  const given = await jobFrom(id, flags);
  checkHasTopology({ ...flags, counters: flags.counters ?? flags.prometheus });
  const jobs = flags.jobs && (await readJobs(flags.jobs, { timeZone, encoding }));
  const found = await lookUpJob(given, jobs);
  const [since, until] = [found.job.start, found.job.end].map((time) => time?.toISOString());
  const diagnosis = diagnoseFound(found, {
    ...(topology !== undefined && (await fabricFrom(topology, { ...flags, since, until }))),
    history: history && (await historyOf(history, flags, { untimed: false })),
    ...{ metrics, cluster, clusters, leastChange },
  });

  const { suspects, judged, notes } = diagnosis;
  const tell = teller();
  if (flags.format === "hostlist") for (const note of notes) tell("note", note);
  const hasFault = suspects.some(({ severity }) => severity === "fault");
  if (flags.failOn && hasFault) process.exitCode = FAULT_FOUND;
  await writeOut([jobText(diagnosis, flags)]);
  if (flags.failOn && !hasFault && !judged) {
    throw new FleetlensError("No node or cable could be checked, so the job cannot be passed.");
  }
}

async function jobFrom(id: string | undefined, flags: DiagnosisFlags): Promise<JobGiven> {
  const { readTimeOption } = await import("../core/time/option.js");
  const { isJobId } = await import("../diagnose/job/find-job.js");
  const { nodes } = flags;
  const [start, end] = (["start", "end"] as const).map((name) =>
    flags[name] === undefined ? undefined : new Date(readTimeOption(name, flags[name], flags)),
  );
  if (nodes !== undefined && id === undefined) return { nodes, start, end };
  if (id === undefined || nodes !== undefined) {
    throw new FleetlensError("Give the job in one way: its id, or its nodes with --nodes.");
  }
  if (!isJobId(id)) {
    throw new FleetlensError(
      `${quote(id)} is not a job id, such as 4711 or 4711_3. For a hostlist, give --nodes.`,
    );
  }
  if (start ?? end)
    throw new FleetlensError("--start and --end go with --nodes. An id has its own.");
  return id;
}
