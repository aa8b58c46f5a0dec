import {
  cellWriters,
  describeLeftOut,
  describeSize,
  headingOf,
  sortedRows,
  tableCsv,
  type Sorting,
  type Table,
} from "../../../../kernel-lib/src/browser";
import { button, element, warningBox } from "../shared/dom";
import { download } from "../shared/download";
import { Pager, positionAfter } from "../shared/pager";

interface TablePartOptions {
  /** For screen readers, and for the CSV file. */
  readonly name: string;
  readonly pageSize?: number;
  /** Lets a row be chosen, by mouse or keyboard. It is given the row's index in the table. */
  readonly onChoose?: (row: number) => void;
}

const LONGEST_UNWRAPPED = 20;
const NOTHING: Table = { columns: [], rows: [], leftOut: 0, synthetic: false };

/** A table to sort, page through and download, for any view to embed. */
export class TablePart {
  readonly node = element("div", { className: "fl-table" });
  private readonly head = element("tr");
  private readonly body = element("tbody");
  private readonly size = element("span", { className: "fl-muted" });
  private readonly notice = element("div");
  private readonly pager: Pager;
  private table = NOTHING;
  private writers = cellWriters(NOTHING);
  private sorting: Sorting | undefined;
  private order: number[] = [];
  private chosen: number | undefined;

  constructor(private readonly options: TablePartOptions) {
    const { name, pageSize = 15, onChoose } = options;
    this.pager = new Pager(pageSize, () => this.drawRows());
    const role = onChoose ? "grid" : "table";
    const grid = element(
      "table",
      { role, ariaLabel: name },
      element("thead", {}, this.head),
      this.body,
    );
    const save = button("CSV", "Save the rows of every page as CSV", () => {
      const stem = `${this.table.synthetic ? "synthetic " : ""}${name}`;
      download(stem, "csv", tableCsv(this.table, this.order));
    });
    const foot = [this.size, this.pager.node, element("span", { className: "fl-save" }, save)];
    this.node.append(
      element("div", { className: "fl-table-rows" }, grid),
      element("div", { className: "fl-controls" }, ...foot),
      this.notice,
    );
  }

  /** The sorting and the page stay, as long as the columns do. */
  show(table: Table): void {
    const isAlike = JSON.stringify(table.columns) === JSON.stringify(this.table.columns);
    this.table = table;
    this.writers = cellWriters(table);
    this.size.textContent = describeSize(table);
    this.notice.replaceChildren(...warningBox([describeLeftOut(table)].filter(Boolean)));
    if (!isAlike) this.drawHead();
    this.sort(isAlike ? this.sorting : undefined);
  }

  /** Shows a row as the chosen one, and turns to its page. It does not call `onChoose`. */
  mark(row: number | undefined): void {
    if (row === this.chosen) return;
    this.chosen = row;
    if (row !== undefined) this.pager.turnTo(this.order.indexOf(row));
    this.drawRows();
  }

  private drawHead(): void {
    const cells = this.table.columns.map((column, index) =>
      element(
        "th",
        { scope: "col", className: `fl-${column.type}-cell` },
        button(headingOf(column), "Sort by this column", () => this.sortNextBy(index)),
      ),
    );
    this.head.replaceChildren(...cells);
  }

  /** Rising, then falling, then as it was given. */
  private sortNextBy(column: number): void {
    const now = this.sorting?.column === column ? this.sorting : undefined;
    this.pager.turnTo(0);
    this.sort(now?.descending ? undefined : { column, descending: now !== undefined });
  }

  private sort(sorting: Sorting | undefined): void {
    this.sorting = sorting;
    this.order = sortedRows(this.table, sorting);
    const direction = sorting?.descending ? "descending" : "ascending";
    for (const cell of this.head.cells) {
      cell.ariaSort = cell.cellIndex === sorting?.column ? direction : null;
    }
    this.drawRows();
  }

  private drawRows(): void {
    const hadFocus = this.body.contains(document.activeElement);
    const shown = this.pager.slice(this.order);
    const lines = shown.map((row) => this.lineOf(row));
    this.body.replaceChildren(...lines);
    const entry = lines.find((_, place) => shown[place] === this.chosen) ?? lines.at(0);
    if (!entry || !this.options.onChoose) return;
    entry.tabIndex = 0;
    if (hadFocus) entry.focus();
  }

  private lineOf(row: number): HTMLElement {
    const cells = this.table.rows[row].map((cell, index) => {
      const { type } = this.table.columns[index];
      const title = type === "number" ? String(cell ?? "") : "";
      const text = this.writers[index](cell);
      const mayWrap = type === "text" && text.length > LONGEST_UNWRAPPED;
      const content = mayWrap ? element("div", {}, text) : text;
      return element("td", { className: `fl-${type}-cell`, title }, content);
    });
    const line = element("tr", {}, ...cells);
    if (!this.options.onChoose) return line;
    line.tabIndex = -1;
    line.ariaSelected = String(row === this.chosen);
    line.onclick = () => this.choose(row);
    line.onkeydown = (event) => {
      const next = positionAfter(event, this.order.indexOf(row), this.order.length, this.pager);
      if (next === undefined) return;
      event.preventDefault();
      this.choose(this.order[next]);
    };
    return line;
  }

  private choose(row: number): void {
    this.mark(row);
    this.options.onChoose?.(row);
  }
}
