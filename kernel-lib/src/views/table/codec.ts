import * as v from "valibot";
import { instant } from "../shared/fleet/history-codec";
import { pack, unpack } from "../shared/pack";
import { finite, validate } from "../shared/validate";
import type { Packed } from "../shared/view";
import type { TablePayload } from "./kind";
import type { Table } from "./model";

// JSON has no infinity, and would make a missing value of it.
const infinite = v.pipe(v.picklist(["Infinity", "-Infinity"]), v.transform(Number));

const CELLS = { text: v.string(), number: v.union([finite, infinite]), time: instant };

export function packRows(rows: Table["rows"]): Packed {
  return pack(
    rows.map((row) =>
      row.map((cell) => (cell === Infinity || cell === -Infinity ? String(cell) : cell)),
    ),
  );
}

export function openTable({ columns, rows, leftOut, synthetic }: TablePayload): Table {
  const row = v.strictTuple(columns.map(({ type }) => v.nullable(CELLS[type])));
  return { columns, rows: validate(v.array(row), unpack(rows)), leftOut, synthetic };
}
