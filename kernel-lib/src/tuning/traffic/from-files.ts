import type { NamedBytes } from "../../core/table/gzip";
import { readDelimited } from "../../core/table/read-delimited";
import { decodeFile } from "../../network/topology/formats/text-file";
import type { Matrix } from "./matrix";
import { addMonitoring, isMonitoring } from "./open-mpi";
import { addPairTable, PAIR_LAYOUT, type TrafficOptions } from "./pair-table";
import { addSquare, isSquare } from "./square";

/** Adds a file's traffic to a matrix. The content tells the format. */
export function addTrafficFile(matrix: Matrix, file: NamedBytes, options: TrafficOptions): void {
  const text = decodeFile({ ...file, encoding: options.encoding });
  if (isMonitoring(text)) return addMonitoring(matrix, text);
  if (!namesPairColumns(text.text) && isSquare(text)) return addSquare(matrix, text, options);
  addPairTable(matrix, readDelimited(file, PAIR_LAYOUT, options));
}

/** The header may follow a title, or be written as a comment. */
function namesPairColumns(text: string): boolean {
  const lines = text.slice(0, 10_000).split("\n");
  return lines.some(
    (line) => line.split(/[,;\t|"#]/).filter((cell) => PAIR_LAYOUT.recognises(cell)).length > 1,
  );
}
