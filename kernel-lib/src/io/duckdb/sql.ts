import { checkOptions, isText, required, rule } from "../../core/options";
import type { Layout, Table } from "../../core/table/table";
import type { SourceOptions } from "../tables/format";
import type { SqlSource } from "../tables/queries";
import { sqlText, withDatabase } from "./duckdb";
import { columnsOf } from "./query";
import { readRelation } from "./table";

export function readSql(source: SqlSource, layout: Layout, options: SourceOptions): Promise<Table> {
  checkOptions(source, {
    sql: required(rule("a SELECT query", (sql) => isText(sql) && sql.trim() !== "")),
  });
  const { sql } = source;
  // The query is not shown, as it may hold a password.
  return withDatabase("the SQL query", options.signal, async (database) => {
    // `query` takes one SELECT and nothing else, so a read changes nothing.
    const from = `query(${sqlText(sql)})`;
    const relation = {
      format: "SQL",
      from,
      columns: await columnsOf(database, from),
      isRepeatable: false,
      origin: "row_number() OVER ()",
      placeOf: (row: number) => ({ file: `${database.name}, row ${row} of those read` }),
    };
    return readRelation(database, relation, layout, options);
  });
}
