import {
  changeOf,
  formatChange,
  formatValue,
  type TrialRow,
} from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";

export interface TrialTableOptions {
  /** The titles of the columns. */
  readonly settings: readonly string[];
  readonly figures: readonly string[];
  /** A row was clicked. */
  readonly onShow: (index: number) => void;
  /** The two ticked rows, the earlier first; undefined when fewer are ticked. */
  readonly onCompare: (pair: readonly [number, number] | undefined) => void;
}

export interface TrialTable {
  readonly node: HTMLElement;
  /** Rows keep their indices, and so their ticks. `shown` is the one to highlight. */
  setRows(rows: readonly TrialRow[], shown?: number): void;
}

/** Trials with each figure's change against the baseline, and a choice of two to compare. */
export function createTrialTable(options: TrialTableOptions): TrialTable {
  const heading = (title: string, className = "", colSpan = 1): HTMLElement =>
    element("th", { scope: "col", className, colSpan }, title);
  const head = element(
    "tr",
    {},
    heading("Compare"),
    heading("Trial"),
    ...options.settings.map((title) => heading(title, "fl-setting")),
    ...options.figures.map((title) => heading(title, "fl-figure-title", 2)),
    element("td"),
  );
  const body = element("tbody");
  const table = element("table", { ariaLabel: "Trials" }, element("thead", {}, head), body);
  const node = element("div", { className: "fl-trials fl-trial-list" }, table);

  const lines: Line[] = [];
  let ticked: number[] = [];
  let current: number | undefined;
  const tick = (indices: number[]): void => {
    ticked = indices.slice(-2);
    lines.forEach(({ box }, index) => (box.checked = ticked.includes(index)));
    options.onCompare(ticked.length < 2 ? undefined : [Math.min(...ticked), Math.max(...ticked)]);
  };
  const addLine = (index: number): Line => {
    const line = createLine(index, () => options.onShow(index));
    line.box.onchange = () =>
      tick(line.box.checked ? [...ticked, index] : ticked.filter((other) => other !== index));
    body.append(line.node);
    return line;
  };

  return {
    node,
    setRows(rows, shown) {
      for (const spare of lines.splice(rows.length)) spare.node.remove();
      if (ticked.some((index) => index >= rows.length)) tick([]);
      rows.forEach((row, index) => {
        const line = (lines[index] ??= addLine(index));
        line.fill(row, rows.at(row.baseline));
        line.node.ariaCurrent = index === shown ? "true" : null;
      });
      if (shown !== undefined && shown !== current) reveal(node, lines.at(shown)?.node);
      current = shown;
    },
  };
}

interface Line {
  readonly node: HTMLTableRowElement;
  readonly box: HTMLInputElement;
  fill(row: TrialRow, baseline: TrialRow | undefined): void;
}

/** Its controls outlast each `fill`, so that they keep the focus. */
function createLine(index: number, show: () => void): Line {
  const number = String(index + 1);
  const box = element("input", { type: "checkbox", ariaLabel: `Compare trial ${number}` });
  const opener = element("button", { type: "button", ariaLabel: `Show trial ${number}` }, number);
  const controls = [element("td", {}, element("label", {}, box)), element("td", {}, opener)];
  const node = element("tr", {}, ...controls);
  node.onclick = ({ target }) => {
    if (!opener.disabled && !controls[0].contains(target as Node)) show();
  };
  let filled = "";
  return {
    node,
    box,
    fill(row, baseline) {
      const key = JSON.stringify([row, baseline?.figures]);
      if (key === filled) return;
      filled = key;
      const isBaseline = row.baseline === index;
      const remark = [isBaseline && "baseline", row.remark].filter(Boolean).join(" · ");
      box.disabled = opener.disabled = row.isEmpty ?? false;
      for (const cell of [...node.cells].slice(controls.length)) cell.remove();
      node.append(
        ...row.settings.map((text) => element("td", { className: "fl-setting" }, text)),
        ...row.figures.flatMap((value, column) =>
          figureCells(value, isBaseline ? NaN : (baseline?.figures[column] ?? NaN)),
        ),
        element("td", { className: "fl-muted" }, remark),
      );
    },
  };
}

/** One row's figures alone, to stand beside the controls that made it. */
export function figureSummary(
  titles: readonly string[],
  rows: readonly TrialRow[],
  index: number,
): HTMLElement[] {
  const { figures, baseline } = rows[index];
  return figures.map((value, column) => {
    const base = baseline === index ? NaN : rows[baseline].figures[column];
    const title = element("div", { className: "fl-muted" }, titles[column]);
    const [number, change] = figureCells(value, base, "span");
    return element("div", {}, title, number, " ", change);
  });
}

function figureCells(value: number, baseline: number, tag: "td" | "span" = "td"): HTMLElement[] {
  const change = changeOf(value, baseline);
  const verdict = change < 0 ? "fl-better" : change > 0 ? "fl-worse" : "fl-muted";
  return [
    element(tag, { className: "fl-number" }, Number.isNaN(value) ? "–" : formatValue(value)),
    element(tag, { className: `fl-change ${verdict}` }, formatChange(change)),
  ];
}

/** Scrolls the table alone, where `scrollIntoView` would move the notebook too. */
function reveal(scroller: HTMLElement, row: HTMLElement | undefined): void {
  if (!row) return;
  const least = row.offsetTop + row.offsetHeight - scroller.clientHeight;
  const most = row.offsetTop - row.offsetHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, least), most);
}
