import { FleetlensError, quote, type Place } from "../support/error";
import { unknownName } from "../support/names";
import { theOption } from "../table/options";
import { Roles, simplified } from "../table/roles";
import type { ColumnKind, Layout } from "../table/table";
import { USUAL_NAMES, type HistoryOptions, type Role } from "./options";

/** The index of each role's column. `metric` and `value` come together, in long form. */
export type RoleColumns = Partial<Record<Role, number>> & Record<"node" | "time", number>;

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

/** The row numbers that pandas and R write first. */
const ROW_NUMBERS = /^(?:|Unnamed: \d+)$/;

export function columnOption(role: Role): string {
  return theOption(`columns.${role}`, `--column ${role}=NAME`);
}

export class MeasurementLayout implements Layout {
  private readonly roles: Roles<Role>;

  constructor(private readonly options: HistoryOptions) {
    this.roles = new Roles<Role>({
      names: USUAL_NAMES,
      chosen: options.columns,
      remedy: (role) => `Name the right one with ${columnOption(role)}.`,
    });
  }

  recognises(name: string): boolean {
    return this.roles.recognises(name);
  }

  plan(header: readonly string[], place: Place): ColumnKind[] {
    const kinds = this.visible(header).map((name): ColumnKind => {
      // The loser of `host` and `node`, or of `date` and `timestamp`, is no metric.
      const isSpareKey = [...USUAL_NAMES.time, ...USUAL_NAMES.node, ...USUAL_NAMES.jobid].some(
        (usual) => usual !== "time" && simplified(usual) === simplified(name),
      );
      return ROW_NUMBERS.test(name) || isSpareKey ? "skip" : "number?";
    });
    const found = Object.entries(this.locate(header, place)) as [Role, number | undefined][];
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
    return kinds;
  }

  locate(fullHeader: readonly string[], place: Place): RoleColumns {
    const { roles, options } = this;
    const header = this.visible(fullHeader);
    const find = (role: Role): number | undefined => roles.find(role, header, place);
    const need = (role: Role): number => roles.require(role, header, place);
    const keys = {
      node: need("node"),
      time: need("time"),
      cluster: find("cluster"),
      cpu: find("cpu"),
      jobid: find("jobid"),
    };
    const pair = ["metric", "value"] as const;
    const isLong =
      pair.every((role) => roles.candidates(role, header, place).length > 0) ||
      [...pair, "subgroup" as const].some((role) => options.columns?.[role] !== undefined);
    if (!isLong) return keys;
    const [metric, value] = pair.map(need);
    return { ...keys, metric, value, subgroup: find("subgroup"), unit: find("unit") };
  }

  /** Refuses an ignored column that is in none of the files, as it is likely misspelt. */
  checkIgnored(headers: readonly (readonly string[])[]): void {
    const names = [...new Set(headers.flat())];
    const unknown = this.options.ignoreColumns?.find((name) => !names.includes(name));
    if (unknown !== undefined) throw unknownName("column", unknown, names);
  }

  private visible(header: readonly string[]): string[] {
    return header.map((name) => (this.options.ignoreColumns?.includes(name) ? "" : name));
  }
}
