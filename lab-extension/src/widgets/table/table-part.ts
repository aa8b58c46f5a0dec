import {
  cellWriters,
  describeColumnsLeftOut,
  describeLeftOut,
  describeSize,
  formatCount,
  headingOf,
  messageOf,
  sortedRows,
  TABLE_PAGE,
  tableCsv,
  type Sorting,
  type Table,
} from "../../../../kernel-lib/src/browser";
import { button, element, errorBox, stepButton, warningBox } from "../shared/dom";
import { download } from "../shared/download";
import { Pager, positionAfter } from "../shared/pager";
import type { KernelRows } from "./kernel-rows";

interface TablePartOptions {
  /** For screen readers, and for the CSV file. */
  readonly name: string;
  readonly pageSize?: number;
  /** Lets a row be chosen, by mouse or keyboard. It is given the row's index in the table. */
  readonly onChoose?: (row: number) => void;
}

const LONGEST_UNWRAPPED = 20;
const NO_KERNEL = "No kernel has the rest now. Run the cell again to reach every row.";
const NOTHING: Table = { columns: [], rows: [], leftOut: 0, synthetic: false };

/** A table to sort, page through and download, for any view to embed. */
export class TablePart {
  readonly node = element("div", { className: "fl-table" });
  private readonly head = element("tr");
  private readonly body = element("tbody");
  private readonly size = element("span", { className: "fl-muted" });
  private readonly notice = element("div");
  private readonly failure = element("div");
  private readonly progress = element("span", { className: "fl-muted", ariaLive: "polite" });
  private readonly pager: Pager;
  private table = NOTHING;
  private writers = cellWriters(NOTHING);
  private sorting: Sorting | undefined;
  private order: number[] = [];
  private chosen: number | undefined;
  private kernel: KernelRows | undefined;
  private hasLostKernel = false;
  /** The page to ask the kernel for. One request is under way at most, and the latest wins. */
  private wanted: { from: number; sorting: Sorting | undefined } | undefined;
  private isAsking = false;
  private savedShare: number | undefined;

  constructor(private readonly options: TablePartOptions) {
    const { name, pageSize = TABLE_PAGE, onChoose } = options;
    this.pager = new Pager(pageSize, () => this.drawRows());
    const role = onChoose ? "grid" : "table";
    const grid = element(
      "table",
      { role, ariaLabel: name },
      element("thead", {}, this.head),
      this.body,
    );
    const save = button("CSV", "Save the rows of every page as CSV", () => void this.save());
    const saving = element("span", { className: "fl-save" }, save);
    const foot = [this.size, this.pager.node, this.progress, saving];
    this.node.append(
      element("div", { className: "fl-table-rows" }, grid),
      element("div", { className: "fl-controls" }, ...foot),
      this.failure,
      this.notice,
    );
  }

  /** The sorting and the page stay, as long as the columns do. */
  show(table: Table): void {
    const isAlike = JSON.stringify(table.columns) === JSON.stringify(this.table.columns);
    this.table = table;
    this.writers = cellWriters(table);
    this.size.textContent = describeSize(table);
    this.drawNotice();
    if (!isAlike) this.drawHead();
    this.sort(isAlike ? this.sorting : undefined);
  }

  /** From now on the pages, the sorting and the CSV file cover the rows that are not stored too. */
  useKernel(kernel: KernelRows): void {
    this.kernel = kernel;
    this.drawNotice();
    this.drawRows();
  }

  loseKernel(): void {
    this.kernel = undefined;
    this.hasLostKernel = true;
    this.pager.turnTo(0);
    this.drawNotice();
    this.drawRows();
  }

  /** Shows a row as the chosen one, and turns to its page. It does not call `onChoose`. */
  mark(row: number | undefined): void {
    if (row === this.chosen) return;
    this.chosen = row;
    if (row !== undefined) this.pager.turnTo(this.order.indexOf(row));
    this.drawRows();
  }

  private drawNotice(): void {
    const { table, kernel } = this;
    const rowsLeftOut = describeLeftOut(table) + (this.hasLostKernel ? ` ${NO_KERNEL}` : "");
    const warnings = [kernel ? "" : rowsLeftOut, describeColumnsLeftOut(table)];
    const served =
      "Sorting and the CSV file cover every row while the kernel runs. " +
      `The notebook stores the first ${formatCount(table.rows.length)}.`;
    this.notice.replaceChildren(
      ...(kernel ? [element("div", { className: "fl-muted fl-table-note" }, served)] : []),
      ...warnings.filter(Boolean).flatMap((warning) => warningBox([warning])),
    );
  }

  private drawProgress(): void {
    const { wanted, savedShare } = this;
    this.body.ariaBusy = String(wanted !== undefined);
    const saving = savedShare !== undefined && `Saving… ${Math.floor(100 * savedShare)}%`;
    this.progress.textContent = saving || (wanted ? "Waiting for the kernel…" : "");
  }

  private async save(): Promise<void> {
    const { table, kernel } = this;
    const stem = `${table.synthetic ? "synthetic " : ""}${this.options.name}`;
    if (!kernel) {
      // The file outlives the notice, so its name says that it is a part.
      const part = table.leftOut > 0 ? `first ${table.rows.length} rows of ` : "";
      download(part + stem, "csv", tableCsv(table, this.order));
      return;
    }
    if (this.savedShare !== undefined) return;
    const tell = (share: number | undefined): void => {
      this.savedShare = share;
      this.drawProgress();
    };
    this.failure.replaceChildren();
    try {
      download(stem, "csv", await kernel.csv(this.sorting, tell));
    } catch (error) {
      this.failure.replaceChildren(errorBox(`No file was saved. ${messageOf(error)}`));
    }
    tell(undefined);
  }

  private drawHead(): void {
    const cells = this.table.columns.map((column, index) =>
      element(
        "th",
        { scope: "col", className: `fl-${column.type}-cell` },
        stepButton(headingOf(column), "Sort by this column", () => this.sortNextBy(index)),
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
    const { table, kernel, sorting } = this;
    const [from, to] = this.pager.span(kernel?.length ?? table.rows.length);
    this.wanted = kernel && (sorting || to > table.rows.length) ? { from, sorting } : undefined;
    this.failure.replaceChildren();
    this.drawProgress();
    if (this.wanted) void this.askKernel();
    else this.drawStored(this.order.slice(from, to));
  }

  private async askKernel(): Promise<void> {
    if (this.isAsking) return;
    this.isAsking = true;
    while (this.wanted && this.kernel) {
      const { wanted, table } = this;
      const answer = await this.kernel.page(wanted.from, wanted.sorting).catch(messageOf);
      if (wanted !== this.wanted) continue;
      this.wanted = undefined;
      const rows = typeof answer === "string" ? [] : answer;
      if (typeof answer === "string") this.failure.replaceChildren(errorBox(answer));
      // These times may be finer than any that is stored.
      const writers = cellWriters({ ...table, rows: [...table.rows, ...rows] });
      this.body.replaceChildren(...rows.map((cells) => this.plainLine(cells, writers)));
    }
    this.isAsking = false;
    this.drawProgress();
  }

  private drawStored(shown: readonly number[]): void {
    const hadFocus = this.body.contains(document.activeElement);
    const lines = shown.map((row) => this.lineOf(row));
    this.body.replaceChildren(...lines);
    const entry = lines.find((_, place) => shown[place] === this.chosen) ?? lines.at(0);
    if (!entry || !this.options.onChoose) return;
    entry.tabIndex = 0;
    if (hadFocus) entry.focus();
  }

  private plainLine(row: Table["rows"][number], writers = this.writers): HTMLElement {
    const cells = row.map((cell, index) => {
      const { type, isIndex } = this.table.columns[index];
      const title = type === "number" ? String(cell ?? "") : "";
      const text = writers[index](cell);
      const mayWrap = type === "text" && text.length > LONGEST_UNWRAPPED;
      const content = mayWrap ? element("div", {}, text) : text;
      const className = `fl-${type}-cell${isIndex ? " fl-index-cell" : ""}`;
      return element("td", { className, title }, content);
    });
    return element("tr", {}, ...cells);
  }

  private lineOf(row: number): HTMLElement {
    const line = this.plainLine(this.table.rows[row]);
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
