import * as v from "valibot";
import type { ViewKind } from "../shared/kind";
import { natural, packedSchema } from "../shared/validate";
import type { Packed } from "../shared/view";
import { COLUMN_TYPES, type Table } from "./model";
import { drawTableStill } from "./still";

export interface TablePayload extends Omit<Table, "rows"> {
  readonly kind: "table";
  readonly title: string;
  /** An array of cells for each row. See codec.ts. */
  readonly rows: Packed;
}

export const tableKind: ViewKind<TablePayload> = {
  names: ["table"],
  schema: v.object({
    kind: v.literal("table"),
    title: v.string(),
    columns: v.array(v.object({ title: v.string(), type: v.picklist(COLUMN_TYPES) })),
    rows: packedSchema,
    leftOut: natural,
    synthetic: v.boolean(),
  }),
  still: drawTableStill,
};
