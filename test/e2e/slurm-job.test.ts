import { writeFileSync } from "node:fs";
import path from "node:path";
import { range } from "d3-array";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { toCsv } from "../../kernel-lib/src/core/table/write-csv";
import { fleetlens } from "../support/cli";
import { writeIbnetdiscover } from "../support/fabric-text";
import { ACCOUNTING, hasSlurm, startSlurm, type TestSlurm } from "../support/slurm";
import { folderOf } from "../support/table-files";

/** cn1 and cn2 are under one leaf, and cn3 and cn4 under another. cn3's cable has lost lanes. */
const FABRIC = writeIbnetdiscover([
  ...range(1, 13).map((host) => ({
    ...{ from: `leaf${((host - 1) >> 1) % 2}`, fromPort: host },
    ...{ to: `cn${host} mlx5_0`, toPort: 1, rate: host === 3 ? "1xEDR" : "4xEDR" },
  })),
  ...range(2).map((leaf) => ({
    ...{ from: `leaf${leaf}`, fromPort: 20 },
    ...{ to: "spine", toPort: leaf + 1, rate: "4xEDR" },
  })),
]);

/** cn1 has been slow for twenty nights, and so has cn2, which the job will not have. */
const HISTORY = toCsv(
  ["node", "time", "gflops"],
  range(60).flatMap((age) =>
    range(1, 13).map((node) => ({
      node: `cn${node}`,
      time: new Date(Date.now() - (age + 0.5) * 86_400_000).toISOString(),
      gflops: (node <= 2 && age < 20 ? 2400 : 3000) + ((age * 7 + node * 3) % 11),
    })),
  ),
);

describe.skipIf(!hasSlurm)("a job on a real Slurm", () => {
  let slurm: TestSlurm;
  beforeAll(async () => void (slurm = await startSlurm([ACCOUNTING, "MinJobAge=2"])));
  afterAll(() => slurm?.stop());

  test("is launched from an exported host file, and diagnosed by its id", async () => {
    const cwd = folderOf({ "fabric.txt": FABRIC, "history.csv": HISTORY });
    const site = ["--topology", "fabric.txt", "--history", "history.csv"];
    const suspects = async (...args: string[]) => {
      const options = { cwd, env: slurm.env };
      const { stdout, stderr } = await fleetlens(
        ["job", ...args, ...site, "--format=json"],
        options,
      );
      expect(stderr).toBe("");
      const { suspects, exclude } = JSON.parse(stdout);
      return [...suspects.map((one) => one.node ?? one.job ?? one.ends[1].node), exclude];
    };

    await slurm.sh(
      "fleetlens tune --topology fabric.txt --nodes cn3,cn1 --pattern ring --out hosts --out-format hostlist",
      cwd,
    );
    const hosts = (await slurm.sh("cat hosts", cwd)).split("\n");
    const step = "echo $SLURM_PROCID $SLURMD_NODENAME; until [ -e stop ]; do sleep 0.2; done";
    writeFileSync(
      path.join(cwd, "job.sh"),
      `#!/bin/sh\nSLURM_HOSTFILE=hosts srun --distribution=arbitrary sh -c '${step}'\n`,
    );
    const id = await slurm.sh(
      "sbatch --parsable -F hosts -J 'a|b NodeList=cn2' -o ranks job.sh",
      cwd,
    );
    await expect
      .poll(() => slurm.sh("touch ranks; sort ranks", cwd))
      .toBe(hosts.map((host, rank) => `${rank} ${host}`).join("\n"));
    const neighbour = await slurm.occupy("cn[2,4]");
    const expected = ["cn1", "cn3", neighbour, "cn[1,3]"];
    expect(await suspects(id)).toEqual(expected);

    await expect.poll(() => slurm.sh(`sacct -nXj ${neighbour} -o State`)).toContain("RUNNING");
    for (const command of [
      "scontrol show job",
      "scontrol --oneliner show job",
      "squeue",
      "squeue --long",
      "squeue --json",
      "sacct -a --format=JobID,JobName,NodeList,Start,End,State",
      "sacct -a --parsable2 --format=JobID,JobName,NodeList,Start,End,State",
      "sacct -a --json",
    ]) {
      await slurm.sh(`${command} > saved`, cwd);
      const zone = ["--time-zone", process.env.TZ];
      expect(await suspects(id, "--jobs", "saved", ...zone), command).toEqual(expected);
    }

    const held = await slurm.sh("sbatch --parsable --hold -o /dev/null --wrap true");
    for (const [other, message] of [
      [held, `Job ${held} has not started`],
      ["999", "Slurm did not give job 999. scontrol failed"],
    ]) {
      const refused = await fleetlens(["job", other], { env: slurm.env });
      expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    }

    // Once the controller has forgotten both jobs, only accounting knows them.
    await slurm.sh("touch stop; scancel --me", cwd);
    await expect.poll(() => slurm.sh("squeue -h -t all"), { timeout: 120_000 }).toBe("");
    expect(await suspects(id)).toEqual(expected);

    const next = await slurm.sh(
      `srun -N 2 --exclude="$(fleetlens job ${id} ${site.join(" ")} --format hostlist)" printenv SLURMD_NODENAME | sort`,
      cwd,
    );
    expect(next).toBe("cn2\ncn4");
  });
});
