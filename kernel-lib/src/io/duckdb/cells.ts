import type { DuckDBDataChunk, DuckDBVector } from "@duckdb/node-api";
import { readNumber, Shape, type NumberReading } from "../../core/table/numbers";
import type { Row } from "../../core/table/table";

/** How the cells of a column come from DuckDB. */
export interface Fetch {
  readonly expression: string;
  /** If the cells are codes, what they stand for. */
  readonly texts?: readonly string[];
}

/** Points at one row of a chunk after another. */
export class ChunkRow implements Row {
  index = 0;
  private vectors: DuckDBVector[] = [];
  private readonly texts: readonly (readonly string[] | undefined)[];

  constructor(fetches: readonly Fetch[]) {
    this.texts = fetches.map(({ texts }) => texts);
  }

  moveTo(chunk: DuckDBDataChunk): void {
    this.vectors = Array.from({ length: chunk.columnCount }, (_, at) => chunk.getColumnVector(at));
  }

  cell(column: number): string | number | null {
    return this.vectors[column].getItem(this.index) as string | number | null;
  }

  text(column: number): string {
    const cell = this.cell(column);
    if (typeof cell === "string") return cell.trim();
    if (cell === null || Number.isNaN(cell)) return "";
    return this.texts[column]?.[cell] ?? String(cell);
  }

  readNumber(column: number, into: NumberReading): void {
    const cell = this.cell(column) ?? NaN;
    if (typeof cell === "number") {
      into.value = cell;
      into.shape = Number.isNaN(cell) ? Shape.Missing : Shape.Neutral;
    } else {
      const text = cell.trim();
      readNumber(text, 0, text.length, into);
    }
  }
}
