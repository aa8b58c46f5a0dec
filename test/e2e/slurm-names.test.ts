import { expect, test } from "vitest";
import { fleetlens } from "../support/cli";
import { ACCOUNTING, hasSlurm, startSlurm } from "../support/slurm";

test.skipIf(!hasSlurm)("another job's name neither stops a diagnosis nor adds a job", async () => {
  const slurm = await startSlurm([ACCOUNTING]);
  try {
    const id = await slurm.occupy("cn1");
    const name = String.raw`$'a|b\n99|root|RUNNING|Unknown|Unknown|cn1|x\nmore'`;
    const other = await slurm.sh(
      `sbatch --parsable -o /dev/null -w cn1 -J ${name} --wrap 'sleep 1000'`,
    );
    await expect.poll(() => slurm.sh(`sacct -nXj ${other} -o State`)).toContain("RUNNING");
    const { stdout, stderr } = await fleetlens(["job", id, "--format=json"], { env: slurm.env });
    expect(stderr).toBe("");
    const { suspects, notes } = JSON.parse(stdout);
    expect(suspects).toMatchObject([{ job: other, name: "a|b" }]);
    expect(notes.join()).not.toContain("failed");
  } finally {
    await slurm.stop();
  }
});
