// The lines below a header of ReFrame 4.

import { quote } from "../../../error";
import { anything, slotOf } from "./column-slots";
import { fitCells, type Slot } from "./fit-cells";
import { figureOf, namedFigures, unlabelled } from "./headed-cells";
import type { Header } from "./header";
import { runOf, usesAmong, type Figure, type Run } from "./run";

/** The failure of a run with no figures, in a format that has no `result`. */
export const NO_VALUES = "ReFrame logged no values";

/** The cells of each column, or undefined for one whose bounds are in doubt. */
type Fitted = readonly (string[] | undefined)[];

/** Each attribute's column, in the order of the header. */
interface Columns {
  readonly names: readonly string[];
  readonly byName: ReadonlyMap<string, number>;
}

/**
 * Reads a line as having the header's own variables if it can. Otherwise it takes their block as
 * one column, for a run that has other variables, or none.
 */
export class HeadedParser {
  private readonly used: ReadonlyMap<string, string>;
  private readonly columns: Columns;
  private readonly slots: readonly Slot[];
  private readonly columnsWithOneBlock: Columns;
  private readonly slotsWithEmptyBlock: readonly Slot[];
  private readonly slotsWithAnyBlock: readonly Slot[];
  private readonly wrongWidth: string;

  constructor(readonly header: Header) {
    const { names, variables, block } = header;
    const withBlockAs = <Item>(items: readonly Item[], one: Item): Item[] =>
      block ? items.toSpliced(block.start, block.end - block.start, one) : [];
    const slots = names.map((_, column) => slotOf(header, column));
    const accepts = variables.length > 0 ? slots[variables[0].start].accepts : anything;
    this.used = usesAmong(names);
    this.columns = columnsOf(names);
    this.slots = slots;
    this.columnsWithOneBlock = columnsOf(withBlockAs(names, ""));
    this.slotsWithEmptyBlock = withBlockAs(slots, { accepts: (cell) => cell === "" });
    this.slotsWithAnyBlock = withBlockAs(slots, { accepts, continues: anything });
    this.wrongWidth = `The line does not have the ${names.length} cells of its header.`;
  }

  /** Gives a line's run, or what is wrong with it. A line that was pieced together is `doubtful`. */
  parse(all: readonly string[], doubtful = false): Run | string {
    const { names, variables } = this.header;
    const width = Math.max(names.length, all.findLastIndex((cell) => cell.trim() !== "") + 1);
    const cells = all.slice(0, width);
    if (variables.length === 0) return this.readOtherVariables(cells);
    if (cells.length === names.length && !doubtful) {
      return this.isCrashed(cells)
        ? this.readOtherVariables(cells)
        : this.readOwnVariables(cells.map((cell) => cell.trim()));
    }
    const fitted = this.hasMoreVariables(cells) ? undefined : fitCells(cells, this.slots);
    if (!fitted) return this.readOtherVariables(cells);
    if (variables.some(({ valueAt }) => !fitted[valueAt])) return this.wrongWidth;
    return this.doubtAbout(fitted, this.columns) ?? this.readOwnVariables(this.join(fitted));
  }

  private readOwnVariables(cells: readonly string[]): Run {
    const figures = this.header.variables.map((variable) => figureOf(variable, cells));
    return runIn(cells, this.columns, figures);
  }

  private readOtherVariables(cells: readonly string[]): Run | string {
    const { header, columnsWithOneBlock: columns } = this;
    const fitted = this.fitAroundBlock(cells);
    const own = header.block && fitted?.[header.block.start];
    if (!own) return this.wrongWidth;
    const figures = own.join("") === "" ? [] : namedFigures(own, header.variables);
    const run = runIn(this.join(fitted), columns, figures ?? []);
    if (!figures && run.failure === "") {
      return header.variables.length === 0
        ? "The line has values, but the header, which a failed run wrote, has no names for them."
        : `${this.wrongWidth} Its run may have other performance variables, which the log does not name.`;
    }
    const hasFailedSilently = figures?.length === 0 && !this.used.has("result");
    return (
      this.doubtAbout(fitted, columns) ?? (hasFailedSilently ? { ...run, failure: NO_VALUES } : run)
    );
  }

  private fitAroundBlock(cells: readonly string[]): Fitted | undefined {
    const { names, variables, block } = this.header;
    // Below a header with variables, a short line that does not say that it failed may be damaged.
    const mayLackLastSeparator =
      block?.end === names.length && (variables.length === 0 || cells.at(-1)?.trim() === "fail");
    return (
      fitCells(cells, this.slotsWithEmptyBlock) ??
      (mayLackLastSeparator ? fitCells([...cells, ""], this.slotsWithEmptyBlock) : undefined) ??
      fitCells(cells, this.slotsWithAnyBlock)
    );
  }

  /** A crashed run with enough separators in its text has the right number of cells by chance. */
  private isCrashed(cells: readonly string[]): boolean {
    return !suits(cells, this.slots) && fitCells(cells, this.slotsWithEmptyBlock) !== undefined;
  }

  private hasMoreVariables(cells: readonly string[]): boolean {
    const { header, slots } = this;
    const { start, end } = header.variables[0];
    const more = (cells.length - header.names.length) / (end - start);
    if (!header.block || more < 1 || !Number.isInteger(more)) return false;
    const added = Array.from({ length: more }, () => slots.slice(start, end)).flat();
    return suits(cells, [...slots.slice(0, start), ...added, ...slots.slice(start)]);
  }

  private doubtAbout(fitted: Fitted, { names }: Columns): string | undefined {
    const { separator } = this.header;
    const name = names.find((one, column) => !fitted[column] && this.used.has(one));
    return name && `A cell holds ${quote(separator)}, which leaves ${quote(name)} in doubt.`;
  }

  private join(fitted: Fitted): string[] {
    return fitted.map((cells) => cells?.join(this.header.separator).trim() ?? "");
  }
}

function columnsOf(names: readonly string[]): Columns {
  return { names, byName: new Map(names.map((name, column) => [name, column])) };
}

function runIn(cells: readonly string[], { byName }: Columns, figures: Figure[]): Run {
  return runOf((name) => unlabelled(cells[byName.get(name) ?? -1] ?? ""), figures);
}

function suits(cells: readonly string[], slots: readonly Slot[]): boolean {
  return slots.every(({ accepts }, column) => accepts(cells[column]));
}
