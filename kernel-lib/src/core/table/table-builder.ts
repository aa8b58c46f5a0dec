import { atPlace, FleetlensError, quote, type Place } from "../error";
import { countOf } from "../format";
import { theOption } from "../options";
import { BadRowTally, filterColumn, withoutBadCells } from "./bad-row-tally";
import { areMostly, isTimeLike } from "./cell-looks";
import { finishColumns, type ColumnBuilder } from "./finish-columns";
import { doubled, FIRST_CAPACITY } from "./growing";
import { NumberColumnBuilder, usualMark } from "./number-column";
import { Shape } from "./numbers";
import type { TableOptions } from "./options";
import { isUnnamed } from "./pandas-names";
import type { PlainLines } from "./plain-lines";
import { isTextKind, type ColumnKind, type Layout, type Row, type Table } from "./table";
import { TextColumnBuilder } from "./text-column";
import { TimeColumnBuilder } from "./time-column";
import { FirstCells, unnamedWarning } from "./unnamed-column";

const MOST_COLUMNS = 10_000;
const SAMPLED_ROWS = 1000;
const WITHOUT_COLUMN = ` To do without the column, use ${theOption("ignoreColumns", "--ignore-column")}, or ask for others with ${theOption("metric")}.`;

/** What a format knows before its first row. */
export interface TableStart {
  readonly name: string;
  readonly header: readonly string[];
  readonly headerPlace: Place;
  /** The place of a position given to `add`, such as a line number. */
  readonly placeAt: (position: number) => Place;
  /** True where a point may well set off thousands, as in files with semicolons. */
  readonly suggestsDecimalComma?: boolean;
  /** What a workbook that counts from 1904 lacks of the usual day numbers. */
  readonly extraDays?: number;
}

/** Turns the rows of any format into typed columns, and refuses or skips the bad ones. */
export class TableBuilder {
  readonly kinds: readonly ColumnKind[];
  private readonly builders: readonly (ColumnBuilder | undefined)[];
  /** The metrics that were not asked for. A fault in one of them does not count. */
  private readonly unwanted: readonly number[];
  /** The builders that still take cells. */
  private filling: readonly (ColumnBuilder | FirstCells | undefined)[];
  private readonly unnamed: readonly (FirstCells | undefined)[];
  private sampleEnd = SAMPLED_ROWS;
  private positions = new Uint32Array(FIRST_CAPACITY);
  private length = 0;
  private readonly bad: BadRowTally;
  private readonly isRaw: boolean;
  private readonly warnings: string[] = [];

  constructor(
    private readonly start: TableStart,
    private readonly layout: Layout,
    private readonly options: TableOptions,
  ) {
    const { header, headerPlace } = start;
    checkWidth(header.length, headerPlace);
    this.bad = new BadRowTally(options.skipBadRows ?? false, !layout.cannotSkip);
    this.kinds = layout.plan(header, headerPlace);
    this.isRaw = layout.isRaw?.(header) ?? false;
    const read = header.filter((_, column) => !this.isRaw && this.kinds[column] !== "skip");
    const repeated = read.find((name, index) => read.indexOf(name) !== index);
    if (repeated !== undefined) {
      const cause = `Two columns are named ${quote(repeated)}. Rename or remove one.`;
      throw new FleetlensError(cause, headerPlace);
    }
    this.builders = this.kinds.map((kind) => {
      if (kind === "skip") return undefined;
      if (isTextKind(kind)) return new TextColumnBuilder();
      return kind === "time"
        ? new TimeColumnBuilder(options.timeZone, start.extraDays, layout.hasSparseDates)
        : new NumberColumnBuilder();
    });
    this.unnamed = header.map((name, at) => {
      const isLost = this.kinds[at] === "skip" && isUnnamed(name) && layout.isSpare?.(name);
      return isLost && layout.warnsOfUnnamed ? new FirstCells() : undefined;
    });
    this.filling = this.builders.map((builder, at) => builder ?? this.unnamed[at]);
    this.unwanted = layout.narrow?.(header, headerPlace).unwanted ?? [];
  }

  add(row: Row, position: number): void {
    if (this.length === this.positions.length) this.positions = doubled(this.positions);
    this.positions[this.length++] = position;
    const { filling } = this;
    for (let column = 0; column < filling.length; column++) filling[column]?.add(row, column);
    this.takeStock();
  }

  /** The same as `add` for each line, a column at a time. */
  addLines(lines: PlainLines, firstPosition: number): void {
    this.positions = lines.withRoom(this.positions, this.length);
    lines.number(this.positions, this.length, firstPosition);
    this.length += lines.count;
    this.filling.forEach((builder, column) => builder?.addLines(lines, column));
    this.takeStock();
  }

  private takeStock(): void {
    if (this.length >= this.sampleEnd) this.endSample();
    if (this.length >= this.bad.goodRowsToRefuse) this.refuseBadRows();
  }

  /** The first rows of an unwanted column tell whether it is a metric, and the decimal mark. */
  private endSample(): void {
    // Labels take far more memory than numbers, so a raw table is checked before it grows large.
    this.checkRaw();
    if (this.isRaw) this.stopCodingMeasurements();
    const numeric = this.builders.filter((builder) => builder instanceof NumberColumnBuilder);
    const mayGroup = (one: NumberColumnBuilder): boolean =>
      one.count(Shape.MaybeComma) > 0 ||
      (this.start.suggestsDecimalComma === true && one.count(Shape.MaybePoint) > 0);
    const isInDoubt = !usualMark(numeric) && numeric.some(mayGroup);
    this.sampleEnd = isInDoubt ? this.length + SAMPLED_ROWS : Infinity;
    if (isInDoubt) return;
    this.filling = this.builders.map((one, at) => (this.unwanted.includes(at) ? undefined : one));
  }

  /** Measured numbers hardly repeat, and looking each up takes longer than all else. */
  private stopCodingMeasurements(): void {
    const isMeasured = (text: string): boolean => /^-?\d+[.,]\d/.test(text) && !isTimeLike(text);
    this.start.header.forEach((name, column) => {
      const builder = this.builders[column] as TextColumnBuilder;
      const { texts } = builder.finish();
      const isVaried = 2 * texts.length > this.length && !this.layout.recognises(name);
      if (isVaried && areMostly(texts, isMeasured)) builder.mayRepeat = true;
    });
  }

  /** Counts a row that the format could not make out. The remedy depends on how many others are. */
  reject(cause: string, position: number): void {
    this.bad.addMalformed({ cause, place: this.start.placeAt(position), position }, this.length);
  }

  leaveOutCutLine(position: number): void {
    this.warn("The last line has no end and is cut short, so it was left out.", position);
    this.bad.countLeftOut("cut short", 1);
  }

  warn(message: string, position: number): void {
    this.warnings.push(atPlace(this.start.placeAt(position), message));
  }

  finish(): Table {
    if (this.length >= this.bad.count) this.checkRaw();
    const { name, header } = this.start;
    let positions = this.positions.subarray(0, this.length);
    const { placeAt } = this.start;
    const placeOf = (row: number): Place => placeAt(positions[row]);
    const { kinds, options, start, warnings, unwanted } = this;
    const finished = finishColumns(this.builders, {
      ...start,
      kinds,
      options,
      placeOf,
      warnings,
      unwanted,
      plainNumbers: this.layout.plainNumbers,
      isSpare: (column) => this.layout.isSpare?.(column) ?? false,
    });
    this.warnOfUnnamed();
    let { columns } = finished;

    const fault = finished.faults.sort((a, b) => a.row - b.row).at(0);
    if (fault) {
      // A number may have come from a column of another name.
      const isNumber = columns[header.indexOf(fault.column)].kind === "number";
      const place = placeOf(fault.row);
      const column = (isNumber ? place.column : undefined) ?? fault.column;
      const hasUnits = "unit" in columns[header.indexOf(fault.column)];
      const isSpare = hasUnits && column === fault.column && this.layout.isSpare?.(column);
      const first = {
        cause: fault.cause,
        place: { ...place, column },
        position: positions[fault.row],
        otherRemedy: isSpare ? WITHOUT_COLUMN : "",
      };
      const isGood = withoutBadCells(columns, this.length);
      const keep = (_: number, row: number): boolean => isGood[row] === 1;
      columns = columns.map((column) => filterColumn(column, keep));
      positions = positions.filter(keep);
      const names = finished.faults.map(({ column }) => quote(column)).join(" or ");
      this.bad.add(first, `bad cell in ${names}`, this.length - positions.length);
    }
    this.bad.refuse(positions.length);
    warnings.push(...this.bad.warnings(name, positions.length));
    return {
      name,
      header,
      columns,
      length: positions.length,
      placeOf,
      ...(finished.decimalMark && { decimalMark: finished.decimalMark }),
      skippedRows: this.bad.count,
      leftOut: this.bad.leftOut,
      warnings,
    };
  }

  private warnOfUnnamed(): void {
    const { name: file, header } = this.start;
    this.unnamed.forEach((cells, at) => {
      const message = cells && unnamedWarning(header, at, cells.texts);
      if (message) this.warnings.push(atPlace({ file }, message));
    });
  }

  /** A reader calls this before it throws, since a malformed row above is the first fault. */
  refuseBadRows(): void {
    this.bad.refuse(this.length);
  }

  private checkRaw(): void {
    if (!this.isRaw) return;
    const { name, header, placeAt } = this.start;
    const columns = this.builders.map((builder) => (builder as TextColumnBuilder).finish());
    const placeOf = (row: number): Place => placeAt(this.positions[row]);
    const { length, warnings } = this;
    const skippedRows = this.bad.count;
    this.layout.checkRaw?.({ name, header, columns, length, placeOf, skippedRows, warnings });
  }
}

export function checkWidth(columns: number, place: Place): void {
  if (columns <= MOST_COLUMNS) return;
  const limit = countOf(MOST_COLUMNS, "column");
  throw new FleetlensError(`The header is past the limit of ${limit}.`, place);
}
