import { readdir } from "node:fs/promises";
import path from "node:path";
import { FleetlensError } from "../../core/error";
import type { Layout, Table } from "../../core/table/table";
import { readTables } from "../tables/read-tables";

/** What one job has written. */
export interface JobResult {
  readonly files: string[];
  /** The reasons of its failed runs. */
  readonly failures: string[];
}

const COLUMNS = ["node", "jobid", "run:failure"];
const LAYOUT: Layout = {
  recognises: (name) => COLUMNS.includes(name),
  cannotSkip: true,
  plan: (header) => header.map((name) => (COLUMNS.includes(name) ? "text" : "skip")),
};

/** Finds the results of jobs in a folder that earlier rounds have filled, and others may be filling. */
export class ResultFolder {
  private readonly results = new Map<string, JobResult>();

  private constructor(
    private readonly folder: string,
    private readonly seen: Set<string>,
  ) {}

  /** What the folder holds now is never read, so an old file cannot stand in for a missing one. */
  static async open(folder: string): Promise<ResultFolder> {
    return new ResultFolder(folder, new Set(await readdir(folder)));
  }

  /** Lists the folder once, and reads each new file once. */
  async refresh(): Promise<void> {
    for (const name of await readdir(this.folder).catch(() => [])) {
      if (this.seen.has(name) || !name.endsWith(".csv")) continue;
      const file = path.join(this.folder, name);
      try {
        const [table] = await readTables("result", file, LAYOUT, {});
        this.add(file, table);
        this.seen.add(name);
      } catch (error) {
        // It is somebody else's, or cannot be read yet.
        if (!(error instanceof FleetlensError)) throw error;
      }
    }
  }

  resultOf(node: string, jobid: string): JobResult | undefined {
    return this.results.get(`${node} ${jobid}`);
  }

  private add(file: string, { header, columns }: Table): void {
    const [nodes, jobids, failures] = COLUMNS.map((name) => {
      const column = header.includes(name) ? columns[header.indexOf(name)] : undefined;
      return column?.kind === "text" ? column.texts.filter((text) => text !== "") : [];
    });
    if (nodes.length !== 1 || jobids.length !== 1) return;
    const result = this.resultOf(nodes[0], jobids[0]) ?? { files: [], failures: [] };
    result.files.push(file);
    result.failures.push(...failures);
    this.results.set(`${nodes[0]} ${jobids[0]}`, result);
  }
}
