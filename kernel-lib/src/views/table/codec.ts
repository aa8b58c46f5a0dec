import * as v from "valibot";
import { instant } from "../shared/fleet/history-codec";
import { pack, unpack } from "../shared/pack";
import { finite, validate } from "../shared/validate";
import type { Packed } from "../shared/view";
import type { TablePayload } from "./kind";
import type { Cell, Table } from "./model";

// JSON has none of these, and would make a missing value or a plain zero of them.
const special = v.pipe(v.picklist(["Infinity", "-Infinity", "NaN", "-0"]), v.transform(Number));
const bigInteger = v.pipe(v.string(), v.regex(/^-?\d+$/));

const CELLS = { text: v.string(), number: v.union([finite, special, bigInteger]), time: instant };

function encode(cell: Cell): Cell {
  if (Object.is(cell, -0)) return "-0";
  return typeof cell === "number" && !Number.isFinite(cell) ? String(cell) : cell;
}

export function packRows(rows: Table["rows"]): Packed {
  return pack(rows.map((row) => row.map(encode)));
}

export function unpackRows(columns: Table["columns"], rows: Packed): Table["rows"] {
  const row = v.strictTuple(columns.map(({ type }) => v.nullable(CELLS[type])));
  return validate(v.array(row), unpack(rows));
}

export function openTable(payload: TablePayload): Table {
  const { columns, rows, leftOut, columnsLeftOut, synthetic } = payload;
  return { columns, rows: unpackRows(columns, rows), leftOut, columnsLeftOut, synthetic };
}
