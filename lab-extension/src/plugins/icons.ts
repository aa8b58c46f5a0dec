import { LabIcon } from "@jupyterlab/ui-components";

const cell = (column: number, row: number, fill: string): string =>
  `<rect x="${2 + column * 7}" y="${2 + row * 7}" width="6" height="6" rx="1" fill="${fill}"/>`;

const cells = [0, 1, 2].flatMap((row) => [0, 1, 2].map((column) => cell(column, row, "#a9afb6")));

export const overviewIcon = new LabIcon({
  name: "fleetlens:overview",
  svgstr:
    '<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">' +
    `${cells.join("")}${cell(2, 0, "#d9402f")}${cell(1, 2, "#2b7bd1")}</svg>`,
});
