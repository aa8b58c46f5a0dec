import { FleetlensError, messageOf } from "../../core/error";

// danfo's own types are not used: it may be absent, and they compile only with `skipLibCheck`.
// These give completion for the usual members, and let every other one through.
/* eslint-disable @typescript-eslint/no-explicit-any */

/** A column of a DataFrame, which danfo calls a Series. */
export interface DataColumn {
  readonly values: any[];
  eq(value: string | number | boolean): DataColumn;
  ne(value: string | number | boolean): DataColumn;
  gt(value: number): DataColumn;
  lt(value: number): DataColumn;
  and(other: DataColumn): DataColumn;
  or(other: DataColumn): DataColumn;
  mean(): number;
  median(): number;
  std(): number;
  [member: string]: any;
}

export interface DataGroups {
  /** Such as `{ temperature: ["mean", "max"] }`, which gives `temperature_mean` and so on. */
  agg(operations: Record<string, string | string[]>): DataFrame;
  [member: string]: any;
}

/** A DataFrame of danfojs-node. */
export interface DataFrame {
  readonly columns: string[];
  readonly values: any[][];
  /** The numbers of rows and of columns. */
  readonly shape: number[];
  column(name: string): DataColumn;
  addColumn(name: string, values: DataColumn | readonly unknown[]): DataFrame;
  query(condition: DataColumn | boolean[]): DataFrame;
  loc(selection: { rows?: DataColumn | unknown[]; columns?: string[] }): DataFrame;
  groupby(columns: string[]): DataGroups;
  sortValues(column: string, options?: { ascending?: boolean }): DataFrame;
  rename(names: Record<string, string>): DataFrame;
  /** With `axis: 1`, drops the rows that lack a value. */
  dropNa(options?: { axis: 0 | 1 }): DataFrame;
  head(rows?: number): DataFrame;
  describe(): DataFrame;
  print(): void;
  [member: string]: any;
}

export interface Danfo {
  readonly DataFrame: new (
    rows: unknown[][],
    options: { columns: string[]; dtypes: string[] },
  ) => DataFrame;
}

const PACKAGE = "danfojs-node";

/** Loaded on first use, as it is large, slow to load and optional. */
export async function loadDanfo(): Promise<Danfo> {
  try {
    // eslint-disable-next-line fleetlens/layers -- A constant keeps the compiler from its types.
    return (await import(PACKAGE)) as Danfo;
  } catch (error) {
    throw new FleetlensError(
      `DataFrames need ${PACKAGE}, which did not load (${messageOf(error).split("\n")[0]}). ` +
        'Run "npm install --include=optional" where fleetlens is installed, or use result.rows().',
    );
  }
}
