import type { MappingFormat } from "./export";

export interface Launch {
  readonly launcher: string;
  readonly command: string;
}

/** How each launcher takes a mapping's file. `file` is a word that is safe in a shell. */
export function launchCommands(format: MappingFormat, file: string): Launch[] {
  return {
    bluegene: [{ launcher: "Blue Gene", command: `runjob --mapping ${file}` }],
    rankfile: [
      { launcher: "Open MPI 4", command: `mpirun --rankfile ${file}` },
      { launcher: "Open MPI 5", command: `mpirun --map-by rankfile:file=${file}` },
    ],
    hostlist: [
      { launcher: "Slurm", command: `SLURM_HOSTFILE=${file} srun --distribution=arbitrary` },
      { launcher: "MPICH", command: `mpiexec -f ${file}` },
    ],
  }[format];
}
