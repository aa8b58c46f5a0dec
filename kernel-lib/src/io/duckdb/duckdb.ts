import type { DuckDBConnection, DuckDBDataChunk } from "@duckdb/node-api";
import { FleetlensError, messageOf, quote } from "../../core/error";
import { withoutSecrets } from "../../core/secrets";
import { withScratchFolder } from "../files/scratch";

const LONGEST_MESSAGE = 400;

/** A connection whose failures are our own errors, and which a signal interrupts. */
export class Database {
  constructor(
    private readonly connection: DuckDBConnection,
    /** What is being read, for messages. */
    readonly name: string,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** For short answers, whose cells are all text. */
  async rows(sql: string): Promise<string[][]> {
    const reader = await this.attempt(() => this.connection.runAndReadAll(sql));
    return reader.getRows().map((row) => row.map((cell) => String(cell ?? "")));
  }

  /** Some thousand rows at a time. Throws unless the last one came. */
  async *chunks(sql: string): AsyncIterable<DuckDBDataChunk> {
    const result = await this.attempt(() => this.connection.stream(sql));
    try {
      for (;;) {
        const chunk = await this.attempt(() => result.fetchChunk());
        if (!chunk || chunk.rowCount === 0) return;
        yield chunk;
      }
    } finally {
      result.closeSync();
    }
  }

  private async attempt<Result>(work: () => Promise<Result>): Promise<Result> {
    const { signal, connection } = this;
    signal?.throwIfAborted();
    const interrupt = (): void => connection.interrupt();
    signal?.addEventListener("abort", interrupt);
    try {
      return await work();
    } catch (error) {
      throw new FleetlensError(`DuckDB cannot read this: ${summaryOf(error)}`, { file: this.name });
    } finally {
      signal?.removeEventListener("abort", interrupt);
      signal?.throwIfAborted();
    }
  }
}

/** Opens an empty database in memory for the length of `use`. */
export async function withDatabase<Result>(
  name: string,
  signal: AbortSignal | undefined,
  use: (database: Database) => Promise<Result>,
): Promise<Result> {
  const { DuckDBInstance } = await import("@duckdb/node-api").catch((error: unknown) => {
    throw new FleetlensError(
      `Parquet and SQL need @duckdb/node-api, which did not load (${messageOf(error).split("\n")[0]}). ` +
        'Run "npm install --include=optional" where fleetlens is installed.',
      { file: name },
    );
  });
  return withScratchFolder(async (folder) => {
    const instance = await DuckDBInstance.create(":memory:", {
      autoinstall_known_extensions: "false",
      enable_external_file_cache: "false",
      temp_directory: folder,
    });
    const connection = await instance.connect();
    try {
      const database = new Database(connection, name, signal);
      await database.rows("SET TimeZone = 'UTC'");
      return await use(database);
    } finally {
      connection.closeSync();
      instance.closeSync();
    }
  });
}

export const sqlText = (text: string): string => quoted(text, "'");
export const sqlName = (name: string): string => quoted(name, '"');

function quoted(text: string, mark: string): string {
  if (text.includes("\0")) {
    throw new FleetlensError(`${quote(text)} has a null character, which SQL lacks. Remove it.`);
  }
  return mark + text.replaceAll(mark, mark + mark) + mark;
}

/** Without the echo of our own query, or what a URL may hold of secrets. */
function summaryOf(error: unknown): string {
  return withoutSecrets(messageOf(error))
    .replace(/\n+LINE \d+:[^]*/, "")
    .replace(/\s*\p{Cc}+\s*/gu, " ")
    .slice(0, LONGEST_MESSAGE);
}
