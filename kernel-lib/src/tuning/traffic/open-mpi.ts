import { FleetlensError, quote } from "../../core/error";
import { linesOf, type TextFile } from "../../network/topology/formats/text-file";
import type { Matrix } from "./matrix";

/**
 * E is what the application sent, I what collectives sent for it, and S and R what one-sided
 * calls put and got.
 */
const TRANSFER = /^([EISR])\s+(\d+)\s+(\d+)\s+(\d+) bytes\s+\d+ msgs sent/;
/** These count collectives again, by call and not by what went over the network. */
const SUMMARY = /^(?:C|D|O2A|A2O|A2A)\s/;

export function isMonitoring({ text }: TextFile): boolean {
  return /^(?:# POINT TO POINT|[EI]\s+\d+\s+\d+\s+\d+ bytes\s)/m.test(text.slice(0, 10_000));
}

/** Adds the output of Open MPI's monitoring components: one rank's `.prof` file, or several joined. */
export function addMonitoring(matrix: Matrix, file: TextFile): void {
  matrix.measureIn("bytes", { file: file.name });
  for (const { text, place } of linesOf(file)) {
    const match = TRANSFER.exec(text);
    if (match) {
      const [rank, peer, bytes] = match.slice(2).map(Number);
      const [source, target] = match[1] === "R" ? [peer, rank] : [rank, peer];
      matrix.add(source, target, bytes, () => place);
      matrix.reporters.add(rank);
    } else if (!SUMMARY.test(text)) {
      throw new FleetlensError(
        `${quote(text)} is not a line of Open MPI's monitoring. Give the .prof files as the job wrote them.`,
        place,
      );
    }
    const reporter = /^O2A\s+(\d+)/.exec(text)?.[1];
    if (reporter !== undefined) matrix.reporters.add(Number(reporter));
    const world = /^D\s+MPI_COMM_WORLD\s+procs: ([\d,]+)$/.exec(text)?.[1].split(",") ?? [];
    for (const rank of world) matrix.include(Number(rank), () => place);
  }
}
