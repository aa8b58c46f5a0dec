import {
  historyFromBytes,
  type BytesOptions,
} from "../../../kernel-lib/src/fleet/history/from-bytes";

export const file = (name: string, content: string | Uint8Array) => ({
  name,
  bytes: typeof content === "string" ? Buffer.from(content) : content,
});

export const readText = (content: string | Uint8Array, options?: BytesOptions) =>
  historyFromBytes(file("m.csv", content), options);

export const valuesOf = (content: string, options?: BytesOptions) => [
  ...readText(content, options).metrics[0].values,
];

/** A table with these cells as its one metric, `x`. */
export const withValues = (cells: string[], separator = "\t") =>
  [["node", "time", "x"], ...cells.map((cell, row) => ["a", row + 1, cell])]
    .map((row) => `${row.join(separator)}\n`)
    .join("");

/** A table with these cells as its times, a node to each so that their order stays. */
export const withTimes = (cells: string[]) =>
  `node\ttime\tx\n${cells.map((cell, row) => `${row}\t${cell}\t1\n`).join("")}`;
