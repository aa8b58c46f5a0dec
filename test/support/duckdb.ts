import { sqlText, withDatabase } from "../../kernel-lib/src/io/duckdb/duckdb";

/** Writes the rows of a query as a file or, with `PARTITION_BY` among the options, a folder. */
export async function writeParquet(query: string, target: string, ...options: string[]) {
  const format = ["FORMAT parquet", ...options].join(", ");
  await withDatabase(target, undefined, (database) =>
    database.rows(`COPY (${query}) TO ${sqlText(target)} (${format})`),
  );
  return target;
}
