import * as v from "valibot";
import { unpack } from "../shared/pack";
import { validate } from "../shared/validate";
import type { AlertBoardPayload } from "./kind";
import { boardSchema, keyOf, plotSchema, type AlertBoard, type Plot } from "./stored";

export function savedBoard({ board }: AlertBoardPayload): AlertBoard {
  return validate(boardSchema, unpack(board));
}

/** By the `keyOf` their subjects. */
export function savedPlots({ plots }: AlertBoardPayload): Map<string, Plot> {
  return new Map(validate(v.array(plotSchema), unpack(plots)).map((plot) => [keyOf(plot), plot]));
}
