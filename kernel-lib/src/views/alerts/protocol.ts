import * as v from "valibot";
import { boardSchema, type AlertBoard } from "./stored";

export const BOARD_METHOD = "alerts";
/** Tells the other views of an output to ask again. */
export const BOARD_NOTICE = "alerts changed";
/** Gives the plot of a `Subject`, for those that the output does not hold. */
export const PLOT_METHOD = "alert plot";

/** All that a page can ask for. None names a file. */
export type BoardAction =
  | {
      readonly type: "acknowledge";
      readonly alert: string;
      readonly reason: string;
      readonly until: string;
    }
  | { readonly type: "accept"; readonly alert: string; readonly reason: string }
  | { readonly type: "unacknowledge"; readonly alert: string }
  | { readonly type: "read" };

export interface BoardAnswer {
  readonly board: AlertBoard;
  /** What was done, and what was noticed on the way. */
  readonly notes: readonly string[];
}

const alert = v.string();

export const boardActionSchema: v.GenericSchema<unknown, BoardAction> = v.variant("type", [
  v.object({ type: v.literal("acknowledge"), alert, reason: v.string(), until: v.string() }),
  v.object({ type: v.literal("accept"), alert, reason: v.string() }),
  v.object({ type: v.literal("unacknowledge"), alert }),
  v.object({ type: v.literal("read") }),
]);

export const boardAnswerSchema: v.GenericSchema<unknown, BoardAnswer> = v.object({
  board: boardSchema,
  notes: v.array(v.string()),
});
