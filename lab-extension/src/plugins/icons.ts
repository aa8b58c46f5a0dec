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

const dot = (x: number, y: number, fill: string): string =>
  `<circle cx="${x}" cy="${y}" r="2.8" fill="${fill}"/>`;

export const networkIcon = new LabIcon({
  name: "fleetlens:network",
  svgstr:
    '<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">' +
    '<path d="M4 9h11v11H4zM4 9l5-5h11v11l-5 5M15 9l5-5" fill="none" stroke="#a9afb6" stroke-width="1.5"/>' +
    `${dot(4, 9, "#2b7bd1")}${dot(4, 20, "#2b7bd1")}${dot(15, 20, "#2b7bd1")}` +
    `${dot(20, 4, "#2b7bd1")}${dot(15, 9, "#d9402f")}</svg>`,
});
