import { FleetlensError, type Place } from "../../../error";
import { countHostlist, expandHostlist, MOST_NODES_CREDITED } from "../../../hostlist";
import { joinKey } from "../../../names";
import { placeInFile } from "../../records";
import type { ColumnUse, Layout, Table } from "../../table";
import { TableBuilder } from "../../table-builder";
import { rowOf, type FormatOptions } from "../tool-format";
import type { Run } from "./run";

const HEADER = [
  "cluster",
  "node",
  "cpu",
  "jobid",
  "time",
  "metric",
  "value",
  "unit",
  "run:failure",
];
const NODELIST = "job_nodelist";

/** How a file was stored, for the load's report. */
export interface Storage {
  readonly origin: Table["origin"];
  readonly columns: readonly ColumnUse[];
}

/** Gives a run as it should be in the table, or why it is left out. */
export type Amend = (run: Run) => Run | string;

/** Whoever says what the columns are has a file read as the plain table that it also is. */
export function namesOwnColumns({ columns = {}, series = [] }: FormatOptions): boolean {
  return Object.values(columns).some(Boolean) || series.length > 0;
}

/** The runs of one file. They are kept, since what other files say may change their table. */
export class RunList {
  readonly runs: Run[] = [];
  /** The cases that ReFrame aborted. They give no rows. */
  readonly aborted: Run[] = [];
  private readonly positions: number[] = [];
  private readonly remarks: ((builder: TableBuilder) => void)[] = [];
  private readonly skipped = new Map<string, number>();
  private readonly nodesByList = new Map<string, { names: string[]; count: number }>();
  private readonly texts = new Map<string, string>();
  private readonly ignoresNodes: boolean;
  /** Gets no rows. It refuses a bad line at once, if that is what the options say. */
  private readonly judge: TableBuilder;

  constructor(
    readonly file: string,
    private readonly layout: Layout,
    readonly options: FormatOptions,
    private readonly placeAt: (position: number) => Place = placeInFile(file),
  ) {
    this.ignoresNodes = options.ignoreColumns?.includes(NODELIST) ?? false;
    this.judge = this.newBuilder();
  }

  add(run: Run, position: number): void {
    try {
      this.nodesOf(run);
    } catch (error) {
      if (error instanceof FleetlensError) return this.reject(error.message, position);
      throw error;
    }
    const { shared } = this;
    this.runs.push({
      time: run.time,
      jobid: run.jobid,
      system: shared(run.system || (this.options.defaultCluster ?? "default")),
      partition: shared(run.partition),
      environment: shared(run.environment),
      test: shared(run.test || testOfFile(this.file)),
      nodelist: shared(run.nodelist),
      failure: shared(run.failure),
      figures: run.figures.map(({ name, value, unit }) => ({
        name: shared(name),
        value,
        unit: shared(unit),
      })),
    });
    this.positions.push(position);
  }

  reject(cause: string, position: number): void {
    this.judge.reject(cause, position);
    this.remarks.push((builder) => builder.reject(cause, position));
  }

  leaveOutCutLine(position: number): void {
    this.remarks.push((builder) => builder.leaveOutCutLine(position));
  }

  warn(message: string, position: number): void {
    this.remarks.push((builder) => builder.warn(message, position));
  }

  /** Counts a record that is sound, but no run. */
  skip(reason: string): void {
    this.skipped.set(reason, (this.skipped.get(reason) ?? 0) + 1);
  }

  /** In long form, with a row for each figure and node. */
  toTable({ origin, columns }: Storage, amend: Amend): Table {
    const builder = this.newBuilder();
    const leftOut = new Map(this.skipped);
    for (const remark of this.remarks) remark(builder);
    for (const [index, found] of this.runs.entries()) {
      const run = amend(found);
      if (typeof run === "string") leftOut.set(run, (leftOut.get(run) ?? 0) + 1);
      else this.addRows(builder, run, this.positions[index]);
    }
    const table = builder.finish();
    const uses = columns.map((column) =>
      this.ignoresNodes && column.name.endsWith("nodelist")
        ? { ...column, use: "not read" }
        : column,
    );
    return {
      ...table,
      leftOut: new Map([...(table.leftOut ?? []), ...leftOut]),
      origin,
      isPartInWords: true,
      toleratesStrays: true,
      asStored: { rowsRead: countPlaces(table), columns: uses },
    };
  }

  /** Most of what a run says is the same on many lines, and is held once. */
  private readonly shared = (text: string): string => {
    const known = this.texts.get(text);
    if (known === undefined) this.texts.set(text, text);
    return known ?? text;
  };

  private newBuilder(): TableBuilder {
    const { file, placeAt, options } = this;
    // A column that is ignored must be there, or it is taken for a misspelling.
    const header = this.ignoresNodes ? [...HEADER, NODELIST] : HEADER;
    const start = { name: file, header, headerPlace: { file }, placeAt };
    const { decimalMark = "." } = options;
    return new TableBuilder(start, this.layout, { ...options, decimalMark });
  }

  /** The nodes that a run is a measurement of, and the job's size. */
  private nodesOf({ nodelist }: Run): { names: string[]; count: number } {
    let nodes = this.nodesByList.get(nodelist);
    if (nodes) return nodes;
    // Some releases write a Python or JSON list.
    const hostlist = nodelist.replace(/^\[(["'].*|)\]$/, "$1").replace(/["']/g, "");
    const count = countHostlist(hostlist);
    const isCredited = count <= MOST_NODES_CREDITED && !this.ignoresNodes;
    nodes = { names: isCredited ? [...new Set(expandHostlist(hostlist))] : [], count };
    this.nodesByList.set(nodelist, nodes);
    return nodes;
  }

  private addRows(builder: TableBuilder, run: Run, position: number): void {
    const { system, test, jobid, time, failure } = run;
    const { names, count } = this.nodesOf(run);
    const setting = [run.partition, run.environment, count > 1 ? `${count} nodes` : ""];
    const cpu = joinKey([names.length > 0 ? test : "", ...setting].filter(Boolean)) || "0";
    for (const { name, value, unit } of run.figures) {
      for (const node of names.length > 0 ? names : [test]) {
        builder.add(rowOf([system, node, cpu, jobid, time, name, value, unit, failure]), position);
      }
    }
  }
}

/** The lines or records that a table's rows come from. */
function countPlaces(table: Table): number {
  let count = 0;
  let last: Place | undefined;
  for (let row = 0; row < table.length; row++) {
    const place = table.placeOf(row);
    if (place.file !== last?.file || place.line !== last?.line) count++;
    last = place;
  }
  return count;
}

/** ReFrame names a log after its test, and adds `.h0`, `.h1`… to those with older headers. */
function testOfFile(file: string): string {
  const base = file.slice(Math.max(file.lastIndexOf("/"), file.lastIndexOf("\\")) + 1);
  return base.replace(/(?:\.log)?(?:\.h\d+)?(?:\.gz)?$/, "");
}
