import { createRequire } from "node:module";
import { format, types } from "node:util";
import { isDanfo, looksLikeHistory, looksLikeResult } from "../core/tabular";
import type { MimeBundle, ValuePresenter } from "./host";
import { shielded } from "./interrupts";

/** A plug-in, loaded for the first table, so that other notebooks never wait for the library. */
const PRESENTER = "../notebook/table-output.js";

/** The forms in which a cell's last value is shown. Undefined if it is not shown. */
export function present(value: unknown): MimeBundle | undefined {
  if (value === undefined || value === null) return undefined;
  try {
    if (looksTabular(value)) {
      const presenter = shielded(() => createRequire(__filename)(PRESENTER) as ValuePresenter);
      return presenter.presentTable(value);
    }
  } catch {
    // A getter may throw, or an object may only resemble a history. The cell itself ran well.
  }
  return { "text/plain": format(value) };
}

/** Whether a cell's value reads better as a table than as Node prints it. */
function looksTabular(value: unknown): boolean {
  if (Array.isArray(value)) return isFlat(value[0]) && value.findIndex(isNoRow) < 0;
  const { payload } = Object(value) as { payload?: { kind?: unknown } };
  return (
    isDanfo(value) || looksLikeHistory(value) || looksLikeResult(value) || payload?.kind === "table"
  );
}

/** An instance of a class is no row: its name and its private fields would be lost. */
function isNoRow(item: unknown): boolean {
  if (typeof item !== "object" || item === null) return true;
  const prototype: unknown = Object.getPrototypeOf(item);
  return prototype !== null && Object.getPrototypeOf(prototype) !== null;
}

/** Most of its fields are single values, and none is a method. */
function isFlat(row: unknown): boolean {
  if (isNoRow(row)) return false;
  const fields = Object.values(row as object);
  const nested = fields.filter(
    (field) => typeof field === "object" && field && !types.isDate(field),
  );
  return 2 * nested.length < fields.length && !fields.some((field) => typeof field === "function");
}
