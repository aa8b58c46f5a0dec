import { FleetlensError, type Place } from "../../error";
import { countHostlist, expandHostlist } from "../../hostlist";
import { joinKey } from "../../names";
import { RecordSplitter, type TextRecord } from "../records";
import {
  isVersion3,
  isVersion4Header,
  parseVersion3,
  VERSION_3_USES,
  version4Parser,
  version4Uses,
  type LineParser,
  type Run,
} from "./reframe-lines";
import type { Layout, Table } from "../table";
import { TableBuilder } from "../table-builder";
import { rowOf, type FormatOptions, type TextReader, type ToolFormat } from "./tool-format";

const HEADER = ["cluster", "node", "cpu", "jobid", "time", "metric", "value", "unit"];
const NODELIST = "job_nodelist";
/** A larger job says little about any one node, and is a measurement of its test instead. */
const MOST_NODES_CREDITED = 64;

export const reframeLog: ToolFormat = {
  recognises(start) {
    const cells = start
      .split("\n", 1)[0]
      .split("|")
      .map((cell) => cell.trim());
    return isVersion3(cells) || isVersion4Header(cells);
  },
  open: (file, layout, options) => new ReframeReader(file, layout, options),
};

/** Reads a ReFrame performance log, of version 3 or 4, as a table in long form. */
class ReframeReader implements TextReader {
  private readonly splitter: RecordSplitter;
  private readonly builder: TableBuilder;
  private readonly ignoresNodes: boolean;
  private readonly units = new Map<string, string>();
  private readonly failedLines = new Set<number | undefined>();
  private uses = VERSION_3_USES;
  private parse: LineParser = parseVersion3;

  constructor(
    private readonly name: string,
    layout: Layout,
    private readonly options: FormatOptions,
  ) {
    this.ignoresNodes = options.ignoreColumns?.includes(NODELIST) ?? false;
    // A column that is ignored must be there, or it is taken for a misspelling.
    const header = this.ignoresNodes ? [...HEADER, NODELIST] : HEADER;
    const placeAt = (line: number): Place => ({ file: name, line });
    const start = { name, header, headerPlace: { file: name }, placeAt };
    this.builder = new TableBuilder(start, layout, { ...options, decimalMark: "." });
    this.splitter = new RecordSplitter(name, "|", (record) => this.take(record));
  }

  push(text: string): void {
    this.splitter.push(text, false);
  }

  finish(): Table {
    this.splitter.push("", true);
    const format = `ReFrame ${this.parse === parseVersion3 ? 3 : 4} log`;
    const origin = { format, separator: "|" };
    const table = this.builder.finish();
    let rowsRead = 0;
    const failed = new Uint8Array(table.length);
    for (let row = 0; row < table.length; row++) {
      const { line } = table.placeOf(row);
      if (row === 0 || line !== table.placeOf(row - 1).line) rowsRead++;
      if (this.failedLines.has(line)) failed[row] = 1;
    }
    const columns = this.uses.map((column) =>
      this.ignoresNodes && column.name === NODELIST ? { ...column, use: "not read" } : column,
    );
    return { ...table, failed, origin, isPartInWords: true, asStored: { rowsRead, columns } };
  }

  private take(record: TextRecord): void {
    const { line } = record;
    const cells = record.cells();
    if (!cells.some(Boolean)) return;
    // Files joined with `cat` bring a new header part of the way down.
    if (isVersion4Header(cells)) {
      this.parse = version4Parser(cells);
      this.uses = version4Uses(cells);
      return;
    }
    const run = this.parse(cells);
    if (!record.isTerminated && (typeof run === "string" || this.hasCutUnit(run))) {
      return this.builder.leaveOutCutLine(line);
    }
    if (typeof run === "string") return this.builder.reject(run, line);
    const nodes = this.nodesOf(run);
    if (typeof nodes === "string") return this.builder.reject(nodes, line);
    if (run.hasFailed) this.failedLines.add(line);
    this.add(run, nodes, line);
  }

  private hasCutUnit({ figures }: Run): boolean {
    return figures.some(({ name, unit }) => {
      const usual = this.units.get(name) ?? unit;
      return usual !== unit && usual.startsWith(unit);
    });
  }

  /** The nodes that a run is a measurement of, and the job's size; or what is wrong with them. */
  private nodesOf({ nodelist }: Run): { names: string[]; count: number } | string {
    // Some releases write a Python or JSON list.
    const hostlist = nodelist.replace(/^\[(["'].*|)\]$/, "$1").replace(/["']/g, "");
    try {
      const count = countHostlist(hostlist);
      const isCredited = count <= MOST_NODES_CREDITED && !this.ignoresNodes;
      return { names: isCredited ? [...new Set(expandHostlist(hostlist))] : [], count };
    } catch (error) {
      if (error instanceof FleetlensError) return error.message;
      throw error;
    }
  }

  private add(run: Run, { names, count }: { names: string[]; count: number }, line: number): void {
    const cluster = run.system || (this.options.defaultCluster ?? "default");
    const test = run.test || testOfFile(this.name);
    const setting = [run.partition, run.environment, count > 1 ? `${count} nodes` : ""];
    const cpu = joinKey([names.length > 0 ? test : "", ...setting].filter(Boolean)) || "0";
    for (const { name, value, unit } of run.figures) {
      if (value !== "") this.units.set(name, unit);
      for (const node of names.length > 0 ? names : [test]) {
        this.builder.add(rowOf([cluster, node, cpu, run.jobid, run.time, name, value, unit]), line);
      }
    }
  }
}

/** ReFrame names a log after its test, and adds `.h0`, `.h1`… to those with older headers. */
function testOfFile(file: string): string {
  const base = file.slice(Math.max(file.lastIndexOf("/"), file.lastIndexOf("\\")) + 1);
  return base.replace(/(?:\.log)?(?:\.h\d+)?(?:\.gz)?$/, "");
}
