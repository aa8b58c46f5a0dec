import {
  CSV_METHOD,
  packedSchema,
  ROWS_METHOD,
  unpackRows,
  validate,
  type Sorting,
  type Table,
} from "../../../../kernel-lib/src/browser";
import type { Connection } from "../shared/connection";

/** The rows of a table that stores only some, as its kernel serves them. */
export class KernelRows {
  constructor(
    private readonly connection: Connection,
    private readonly table: Table,
  ) {}

  get length(): number {
    return this.table.rows.length + this.table.leftOut;
  }

  async page(from: number, sorting: Sorting | undefined): Promise<Table["rows"]> {
    const { value } = await this.connection.request(ROWS_METHOD, { from, sorting });
    return unpackRows(this.table.columns, validate(packedSchema, value));
  }

  /** The whole file or an error, and never a part that would pass for it. */
  async csv(sorting: Sorting | undefined, onProgress: (share: number) => void): Promise<Blob> {
    const pieces: Blob[] = [];
    for (let from = 0; from < this.length;) {
      onProgress(from / this.length);
      const { value, buffers = [] } = await this.connection.request(CSV_METHOD, { from, sorting });
      pieces.push(new Blob(buffers.map((buffer) => buffer.slice())));
      from = Number(value);
    }
    return new Blob(pieces);
  }
}
