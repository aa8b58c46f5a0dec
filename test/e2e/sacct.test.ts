import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readHistory } from "../../kernel-lib/src/io/fleet/read-history";
import { ACCOUNTING, hasSlurm, startSlurm } from "../support/slurm";
import { folderOf } from "../support/table-files";

test.skipIf(!hasSlurm)(
  "every way in which a real sacct prints gives the same history",
  async () => {
    const slurm = await startSlurm([
      ACCOUNTING,
      "JobAcctGatherType=jobacct_gather/linux",
      "JobAcctGatherFrequency=1",
    ]);
    onTestFinished(slurm.stop);
    const cwd = folderOf({});
    const saved = async (command: string, options = {}) => {
      await slurm.sh(`${command} > saved`, cwd);
      return readHistory(path.join(cwd, "saved"), options);
    };
    await slurm.sh(`submit="sbatch --parsable -o /dev/null"
    $submit -J 'a|b é' -w 'cn[1-2]' --wrap 'srun sleep 2'
    $submit -J broken -w cn3 --wrap 'exit 3'
    $submit -J array -w cn4 -a 1-2%1 --wrap 'sleep 2'`);
    await expect
      .poll(() => slurm.sh("sacct -nP -o State | sort -u | xargs"))
      .toBe("COMPLETED FAILED");
    await slurm.occupy("cn1");
    await expect.poll(() => slurm.sh("sacct -nXP -o State")).toContain("RUNNING");

    const { message } = await saved("sacct -P").catch((error) => error);
    expect(message).toContain("list of 5 jobs, of which 1 failed");
    const [advised, format] = /sacct --parsable2 .*(--format=\S+)\./.exec(message);
    const expected = await saved(advised.slice(0, -1));
    expect(expected.series.map(({ node, cpu, start, end }) => [node, cpu, end - start])).toEqual([
      ["cn1", "a|b é, 2 nodes, 2 CPUs", 1],
      ["cn2", "a|b é, 2 nodes, 2 CPUs", 1],
      ["cn3", "broken", 1],
      ["cn4", "array", 2],
    ]);
    expect([...expected.failed]).toEqual([0, 0, 1, 0, 0]);
    expect(expected.warnings).toEqual([expect.stringContaining("1 running")]);

    const metrics = ["Elapsed", "MaxRSS"];
    const figures = (history) => [
      history.series.map(({ node, cpu }) => [node, cpu]),
      ...metrics.map((name) => history.metrics.find((metric) => metric.name === name).values),
    ];
    const [, elapsed, memory] = figures(expected);
    expect(elapsed[0]).toBeGreaterThanOrEqual(2);
    expect(memory[0]).toBeGreaterThan(100_000);
    for (const flags of [
      ...["", "-p", "-P --delimiter=,", "-P --noconvert"].map((flag) => `${flag} ${format}`),
      "-P --format=ALL",
      "--json",
    ]) {
      expect(figures(await saved(`sacct ${flags}`)), flags).toEqual(figures(expected));
    }
    // sacct takes no --format beside --long, which has no times.
    for (const command of ["sacct --long", "sacct --long -P"]) {
      await expect(saved(command)).rejects.toThrow("do not say when a job ran");
      const [, , largest] = figures(await saved(command, { untimed: true }));
      expect(largest).toContain(memory[0]);
    }
    await expect(saved(`sacct --noheader ${format}`)).rejects.toThrow("--noheader");
  },
);
