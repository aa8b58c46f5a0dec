import * as v from "valibot";
import type { ViewKind } from "../shared/kind";
import { addressSchema, packedSchema } from "../shared/validate";
import type { EndpointAddress, Packed } from "../shared/view";
import { drawBoardStill } from "./still";

export interface AlertBoardPayload {
  readonly kind: "alert-board";
  /** An `AlertBoard`. See stored.ts. */
  readonly board: Packed;
  /** As many `Plot`s as fit. The kernel has the others. */
  readonly plots: Packed;
  /** The names, with no folder, of the files that the kernel writes; null for one that was not given. */
  readonly files: { readonly state: string | null; readonly changelog: string | null };
  readonly endpoint?: EndpointAddress;
}

export const alertsKind: ViewKind<AlertBoardPayload> = {
  names: ["alert-board"],
  schema: v.object({
    kind: v.literal("alert-board"),
    board: packedSchema,
    plots: packedSchema,
    files: v.object({ state: v.nullable(v.string()), changelog: v.nullable(v.string()) }),
    endpoint: v.optional(addressSchema),
  }),
  still: (payload, surface) => drawBoardStill(payload, surface),
};
