// A run that is in both a report and a log need not have the same time or nodes in the two, but it
// has the same job and values.

import { DAY, type Zone } from "../../../time/zones";
import { timeOf, type Run } from "./run";

/** A local job's id is a process id, which comes round again. */
const LONGEST_SESSION_MS = 7 * DAY;

/** One for each value, since a log may have a line for each. A crashed run has one too. */
function keysOf({ system, partition, environment, jobid, figures }: Run): string[] {
  if (jobid === "") return [];
  const values = figures.flatMap(({ name, value }) => (value ? `${name}=${Number(value)}` : []));
  return (values.length > 0 ? values : [""]).map((value) =>
    [system, partition, environment, jobid, value].join("\n"),
  );
}

/**
 * The log's lines stay, so that a report of a few sessions takes no runs out of a long series. They
 * get the report's failure, which many logs do not have. A report's copy becomes undefined.
 */
export function settleCopies(
  reported: readonly Run[],
  logged: readonly Run[],
  zone: Zone,
): (run: Run) => Run | undefined {
  if (reported.length === 0) return (run) => run;
  const wanted = new Map(reported.flatMap(keysOf).map((key): [string, Run[]] => [key, []]));
  for (const line of logged) for (const key of keysOf(line)) wanted.get(key)?.push(line);

  const changes = new Map<Run, Run | undefined>();
  for (const run of reported) {
    const isNear = (line: Run): boolean =>
      Math.abs(timeOf(line, zone) - timeOf(run, zone)) < LONGEST_SESSION_MS;
    const lines = keysOf(run).map((key) => wanted.get(key)?.find(isNear));
    if (lines.length === 0 || !lines.every((line) => line !== undefined)) continue;
    changes.set(run, undefined);
    if (run.failure === "") continue;
    for (const line of lines) changes.set(line, { ...line, failure: run.failure });
  }
  return (run) => (changes.has(run) ? changes.get(run) : run);
}
