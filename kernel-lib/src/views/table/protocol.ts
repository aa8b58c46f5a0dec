// What a table asks of its kernel, which holds the rows that the output does not store.
import * as v from "valibot";
import { natural } from "../shared/validate";
import type { Sorting } from "./model";

/** Answered with the rows, packed. */
export const ROWS_METHOD = "rows";
/** Answered with a piece of the file as a buffer, and the row at which the next piece starts. */
export const CSV_METHOD = "csv";

export const TABLE_PAGE = 15;

export interface RowsQuery {
  /** A position in the sorted rows. */
  readonly from: number;
  readonly sorting?: Sorting;
}

export function rowsQuerySchema(columns: number): v.GenericSchema<unknown, RowsQuery> {
  const column = v.pipe(natural, v.maxValue(columns - 1));
  return v.object({
    from: natural,
    sorting: v.optional(v.object({ column, descending: v.boolean() })),
  });
}
