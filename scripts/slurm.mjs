import { testBed } from "./test-bed.mjs";

/** What test/support/slurm.sh needs to start its cluster. */
export const { obstacle: slurmObstacle, provide: provideSlurm } = testBed("Slurm", {
  namespaces: "--net --mount --pid --uts",
  packages: {
    slurmctld: "slurmctld",
    slurmd: "slurmd",
    "slurm-client": "sbatch",
    slurmdbd: "slurmdbd",
    "mariadb-server-core": "mariadbd",
    munge: "munged",
    pdsh: "pdsh",
    iproute2: "ip",
  },
});
