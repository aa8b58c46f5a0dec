import { atPlace, FleetlensError } from "../../error";
import { isObject, type Cells } from "../json-row";
import { readObjects } from "../read-objects";
import type { ToolFormat } from "./tool-format";
import { wholeJson } from "./whole-json";

/** A tool whose results are one JSON object. */
export interface JsonResults {
  readonly title: string;
  recognises(start: string): boolean;
  /** With the headers of a measurement file. `warn` is for what was left out. */
  rowsOf(document: Cells, warn: (message: string) => void): Cells[];
}

export function jsonResults(tool: JsonResults): ToolFormat {
  return {
    recognises: (start) => /^\s*\{/.test(start) && tool.recognises(start),
    open: (file, layout, options) =>
      wholeJson(file, (document) => {
        const warnings: string[] = [];
        const rows = tool.rowsOf(fieldsOf(document), (message) => warnings.push(message));
        if (rows.length === 0) {
          const cause = [`This is the JSON of ${tool.title}, with no measurements.`, ...warnings];
          throw new FleetlensError(cause.join(" "), { file });
        }
        const table = readObjects(file, rows, layout, { ...options, decimalMark: "." });
        return {
          ...table,
          origin: { format: `JSON of ${tool.title}` },
          warnings: [...table.warnings, ...warnings.map((one) => atPlace({ file }, one))],
        };
      }),
  };
}

export const fieldsOf = (value: unknown): Cells => (isObject(value) ? value : {});
export const itemsOf = (value: unknown): Cells[] =>
  Array.isArray(value) ? value.map(fieldsOf) : [];
export const textOf = (value: unknown): string => (typeof value === "string" ? value : "");

/** The `node` of a row, or no such column if the file names none. */
export const nodeCell = (name: unknown): Cells => (textOf(name) === "" ? {} : { node: name });
