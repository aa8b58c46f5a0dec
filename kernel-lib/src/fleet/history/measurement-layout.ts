import { FleetlensError, quote, type Place } from "../../core/error";
import { unknownName } from "../../core/names";
import { namesGiven, theOption } from "../../core/options";
import { refuseOtherKinds } from "../../core/table/file-looks";
import { isUnnamed } from "../../core/table/pandas-names";
import { Roles, simplified } from "../../core/table/roles";
import type { ColumnKind, Layout } from "../../core/table/table";
import { splitUnit } from "../../core/table/units";
import { refuseLog } from "../ingest/refuse-log";
import { isRunsHeader } from "../runs/rows";
import type { Subjects } from "./history";
import { mayBeVersion, mayTellSeriesApart } from "./label-names";
import { markedColumns, markOf, unmarked } from "./marked-columns";
import { gpuColumn } from "./nvidia-smi";
import { USUAL_NAMES, type HistoryOptions, type Role } from "./options";
import { mayBeStatus } from "./status-columns";
import { clockColumn, dateBesideClock } from "./time-of-day";

/** The index of each role's column. `metric` and `value` come together, in long form. */
export type RoleColumns = Partial<Record<Role, number>> & Record<"node", number>;

/** What the columns of a table are for, other than its metrics. */
export interface ColumnUses {
  readonly roles: RoleColumns;
  /** The columns that tell series apart, beside those with a role. */
  readonly keyColumns: readonly number[];
  readonly tagColumns: readonly number[];
  /** Those whose name suggests a tag or a part of the series. Only their content can tell. */
  readonly openColumns: readonly number[];
  /** The column that says why a run failed. */
  readonly failureColumn?: number;
  /** Those whose name suggests that they say how a run ended, such as `status`. */
  readonly statusColumns: readonly number[];
}

const KINDS: Readonly<Record<Role, ColumnKind>> = {
  cluster: "name",
  node: "name",
  cpu: "text",
  jobid: "text",
  time: "time",
  metric: "name",
  value: "number",
  subgroup: "text",
  unit: "text",
};

const LONG_FORM: readonly Role[] = ["metric", "value", "subgroup", "unit"];

export type LayoutOptions = HistoryOptions & Subjects;

export function columnOption(role: Role): string {
  return theOption(`columns.${role}`, `--column ${role}=NAME`);
}

export function isNameOf(header: string, given: string): boolean {
  return simplified(unmarked(header)) === simplified(unmarked(given));
}

export class MeasurementLayout implements Layout {
  private readonly roles: Roles<Role>;

  /** The metrics that are asked for by name, if only some are. */
  readonly wanted: readonly string[] | undefined;

  readonly warnsOfUnnamed: boolean = true;

  constructor(private readonly options: LayoutOptions) {
    this.wanted = namesGiven(options, "metric");
    this.roles = new Roles<Role>({
      names: USUAL_NAMES,
      chosen: options.columns,
      remedy: (role) => `Name the right one with ${columnOption(role)}.`,
    });
  }

  recognises(name: string): boolean {
    const { series = [], tags = [] } = this.options;
    const isNamed = [...series, ...tags].some((key) => isNameOf(name, key));
    return isNamed || markOf(name) !== undefined || this.roles.recognises(name);
  }

  isSpare(name: string): boolean {
    const { units, better } = this.options;
    const asked = [...(this.wanted ?? []), ...Object.keys({ ...units, ...better })];
    return !asked.includes(splitUnit(name).name) && this.visible([name])[0] === name;
  }

  mayJoin(headerLine: string): boolean {
    return isRunsHeader(headerLine);
  }

  refuseKnown(file: string, start: Uint8Array): void {
    refuseLog(file, start);
    refuseOtherKinds(file, start, this, this.options);
  }

  /** With no node or no time column, only the cells can tell what the table is. */
  isRaw(header: readonly string[], place: Place = {}): boolean {
    const hasNode = this.hasNode(header, place);
    const lacksTime = this.columnsOf("time", header, place).length === 0;
    return !hasNode || (lacksTime && (!this.options.untimed || header.some(isUnnamed)));
  }

  hasNode(header: readonly string[], place: Place = {}): boolean {
    const { series = [], columnPerNode, defaultNode } = this.options;
    const isFirstKey = series.length > 0 && (columnPerNode ?? defaultNode) === undefined;
    return this.columnsOf("node", header, place).length > 0 || isFirstKey;
  }

  columnsOf(role: Role, header: readonly string[], place: Place = {}): number[] {
    return this.roles.candidates(role, this.visible(header), place);
  }

  /** Whether a column has a role, or an option or a mark says what it is for. */
  hasUse(name: string, header: readonly string[]): boolean {
    const isOfLongForm = LONG_FORM.some((role) =>
      this.columnsOf(role, header).includes(header.indexOf(name)),
    );
    if (isOfLongForm) return this.isLong(header, {});
    return this.recognises(name) || this.visible([name])[0] !== name;
  }

  plan(header: readonly string[], place: Place): ColumnKind[] {
    if (this.isRaw(header, place)) return header.map(() => "label");
    const kinds = this.visible(header).map((name): ColumnKind => {
      // The loser of `host` and `node`, or of `date` and `timestamp`, is no metric.
      const isSpareKey = [...USUAL_NAMES.time, ...USUAL_NAMES.node, ...USUAL_NAMES.jobid].some(
        (usual) => usual !== "time" && simplified(usual) === simplified(name),
      );
      return isUnnamed(name) || isSpareKey ? "skip" : "number?";
    });
    const { roles, keyColumns, tagColumns, openColumns, failureColumn, statusColumns } =
      this.usesOf(header, place);
    const found = Object.entries(roles) as [Role, number | undefined][];
    const taken = new Set<number>();
    for (const [role, column] of found) {
      if (column === undefined) continue;
      if (taken.has(column)) {
        const cause = `The column ${quote(header[column])} is given two roles. Give it one.`;
        throw new FleetlensError(cause, place);
      }
      taken.add(column);
      kinds[column] = KINDS[role];
    }
    for (const column of statusColumns) kinds[column] = "label";
    for (const column of keyColumns) kinds[column] = "text";
    for (const column of [...tagColumns, ...openColumns]) kinds[column] = "label";
    const clock = this.clockOf(header, place);
    if (clock !== undefined) kinds[clock] = "label";
    if (failureColumn !== undefined) kinds[failureColumn] = "text";
    return kinds;
  }

  /** The column that may have the time of day of each date, unless it has been given another use. */
  clockOf(header: readonly string[], place: Place): number | undefined {
    const { roles, keyColumns, tagColumns } = this.usesOf(header, place);
    const clock = clockColumn(this.visible(header), roles.time);
    if (clock === undefined || this.wanted?.includes(splitUnit(header[clock]).name))
      return undefined;
    const taken = [...Object.values(roles), ...keyColumns, ...tagColumns];
    return taken.includes(clock) ? undefined : clock;
  }

  usesOf(header: readonly string[], place: Place): ColumnUses {
    const roles = this.locate(header, place);
    const visible = this.visible(header);
    const isFree = (column: number): boolean => !Object.values(roles).includes(column);
    const marked = markedColumns(visible, "series").filter(isFree);
    const gpu = [gpuColumn(visible) ?? []].flat().filter(isFree);
    const keyColumns = [...new Set([...this.keyColumns(header, roles, place), ...marked, ...gpu])];
    const isSpare = (column: number): boolean => isFree(column) && !keyColumns.includes(column);
    const { tags = [], units = {}, better = {} } = this.options;
    const named = [...visible.keys()].filter((at) =>
      tags.some((tag) => isNameOf(visible[at], tag)),
    );
    const taken = named.find((column) => !isSpare(column));
    if (taken !== undefined) {
      const role = Object.entries(roles).find(([, column]) => column === taken)?.[0];
      const use = role ? `is the ${role} column` : "tells series apart";
      const remedy =
        !role && !marked.includes(taken)
          ? `To use it as a tag, take it out of ${theOption("series")}.`
          : `Take it out of ${theOption("tags", "--tag")}.`;
      throw new FleetlensError(`${quote(header[taken])} ${use}. ${remedy}`, place);
    }
    const tagColumns = [...new Set([...named, ...markedColumns(visible, "tag").filter(isSpare)])];
    const metrics = [...(this.wanted ?? []), ...Object.keys({ ...units, ...better })];
    const openColumns = [...visible.keys()].filter((column) => {
      const name = visible[column];
      const isFirst = visible.indexOf(name) === column;
      const isOpen = isSpare(column) && !tagColumns.includes(column) && !metrics.includes(name);
      return isOpen && isFirst && (mayBeVersion(name) || mayTellSeriesApart(name));
    });
    const failureColumn = markedColumns(visible, "failure").at(0);
    const statusColumns = [...visible.keys()].filter((column) => {
      const name = visible[column];
      const isFirst = visible.indexOf(name) === column;
      return isFree(column) && isFirst && mayBeStatus(name) && !metrics.includes(name);
    });
    return { roles, keyColumns, tagColumns, openColumns, failureColumn, statusColumns };
  }

  locate(fullHeader: readonly string[], place: Place): RoleColumns {
    const { roles, options } = this;
    const header = this.visible(fullHeader);
    const find = (role: Role): number | undefined => roles.find(role, header, place);
    const need = (role: Role): number => roles.require(role, header, place);
    const [cluster, cpu] = [find("cluster"), find("cpu")];
    const named = this.namedKeys(header, place).filter((column) => column !== cluster);
    const node = find("node") ?? named.at(0) ?? need("node");
    const keys = {
      node,
      time:
        dateBesideClock(header, roles.candidates("time", header, place)) ??
        (options.untimed ? find("time") : need("time")),
      cluster,
      cpu: cpu === node && named.includes(node) ? undefined : cpu,
      jobid: find("jobid"),
    };
    if (!this.isLong(header, place)) return keys;
    const [metric, value] = [need("metric"), need("value")];
    return { ...keys, metric, value, subgroup: find("subgroup"), unit: find("unit") };
  }

  private isLong(header: readonly string[], place: Place): boolean {
    const pair = ["metric", "value"] as const;
    return (
      pair.every((role) => this.columnsOf(role, header, place).length > 0) ||
      [...pair, "subgroup" as const].some((role) => this.options.columns?.[role] !== undefined)
    );
  }

  /** The columns of the option `series` that are not already the cluster, the node or the CPU. */
  private keyColumns(header: readonly string[], roles: RoleColumns, place: Place): number[] {
    const columns = this.namedKeys(this.visible(header), place).filter(
      (column) => ![roles.cluster, roles.node, roles.cpu].includes(column),
    );
    const taken = Object.entries(roles).find(([, column]) => columns.includes(column));
    if (!taken) return columns;
    const [role, column] = taken;
    throw new FleetlensError(
      `${quote(header[column])} is the ${role} column. Take it out of ${theOption("series")}.`,
      place,
    );
  }

  private namedKeys(header: readonly string[], place: Place): number[] {
    const columns = (this.options.series ?? []).map((key) => {
      const column = header.includes(key)
        ? header.indexOf(key)
        : header.findIndex((name) => isNameOf(name, key));
      if (column < 0) throw unknownName("column", key, header.filter(Boolean), place);
      return column;
    });
    return [...new Set(columns)];
  }

  /** Refuses an ignored column or a tag that is in none of the files, as it is likely misspelt. */
  checkNamed(headers: readonly (readonly string[])[]): void {
    const names = [...new Set(headers.flat())];
    const { ignoreColumns, tags } = this.options;
    const unknown =
      ignoreColumns?.find((name) => !names.includes(name)) ??
      tags?.find((tag) => !names.some((name) => isNameOf(name, tag)));
    if (unknown !== undefined) throw unknownName("column", unknown, names);
  }

  private visible(header: readonly string[]): string[] {
    return header.map((name) => (this.options.ignoreColumns?.includes(name) ? "" : name));
  }
}
