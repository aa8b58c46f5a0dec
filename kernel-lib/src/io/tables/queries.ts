/** The rows of one SELECT, in DuckDB's dialect. */
export interface SqlSource {
  readonly sql: string;
}

/** Range queries, over the period that the options `since` and `until` give. */
export interface PrometheusRange {
  /** The server's address. */
  readonly prometheus: string | URL;
  /** The PromQL of each metric. */
  readonly queries: Readonly<Record<string, string>>;
  /** Seconds from one measurement to the next. 3600 by default. */
  readonly step?: number;
}

const has = (source: unknown, key: string): boolean =>
  typeof source === "object" && source !== null && key in source;

export const isSql = (source: unknown): source is SqlSource => has(source, "sql");
export const isPrometheusRange = (source: unknown): source is PrometheusRange =>
  has(source, "prometheus");
