import * as v from "valibot";
import type { ViewKind } from "../shared/kind";
import { addressSchema, natural, packedSchema } from "../shared/validate";
import type { EndpointAddress, Packed } from "../shared/view";
import { COLUMN_TYPES, type Table } from "./model";
import { drawTableStill } from "./still";

export interface TablePayload extends Omit<Table, "rows"> {
  readonly kind: "table";
  readonly title: string;
  /** An array of cells for each row. See codec.ts. */
  readonly rows: Packed;
  /** What serves the rows that are left out. */
  readonly endpoint?: EndpointAddress;
}

export const tableKind: ViewKind<TablePayload> = {
  names: ["table"],
  schema: v.object({
    kind: v.literal("table"),
    title: v.string(),
    columns: v.array(
      v.object({
        title: v.string(),
        type: v.picklist(COLUMN_TYPES),
        isIndex: v.optional(v.boolean()),
      }),
    ),
    rows: packedSchema,
    leftOut: natural,
    columnsLeftOut: v.optional(natural),
    synthetic: v.boolean(),
    endpoint: v.optional(addressSchema),
  }),
  still: (payload, surface) => drawTableStill(payload, surface),
};
