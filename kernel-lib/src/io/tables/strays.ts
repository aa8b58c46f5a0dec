import { atPlace, FleetlensError } from "../../core/error";
import { NO_ALL_CLEAR } from "../../core/table/bad-rows";
import type { Layout, Table } from "../../core/table/table";

const LOG_NAME = /\.log(?:\.h\d+)?(?:\.gz)?$/i;
const DEBUG_LOG_NAME = /(?:^|[/\\])(?:reframe|rfm-)[^/\\]*$/;
const TABLE_NAME = /\.(?:[ctp]sv|tab|xlsx)(?:\.gz)?$/i;

/**
 * A tool's folder of logs also gathers files that are no table at all, such as its own debug log.
 * Beside such logs they are left out with a warning. Anywhere else they are treated as any file.
 */
export class Strays {
  private readonly found: { file: string; error?: FleetlensError; tables: Table[] }[] = [];
  private readonly areExpected: boolean;

  constructor(locations: readonly (string | URL)[]) {
    this.areExpected = locations.length > 1 && locations.some((one) => LOG_NAME.test(String(one)));
  }

  /** A file whose header has a known name is no stray, and its faults are never passed over. */
  async read(
    file: string,
    layout: Layout,
    read: (layout: Layout) => Promise<Table[]>,
  ): Promise<Table[]> {
    if (!this.areExpected) return read(layout);
    const seen = { isTable: false };
    const plan: Layout["plan"] = (header, place) => {
      seen.isTable ||= header.some((name) => layout.recognises(name));
      return layout.plan(header, place);
    };
    try {
      const tables = await read(Object.assign(Object.create(layout) as Layout, { plan }));
      // The cells of a CSV file or a workbook may yet tell what its header does not.
      if (!seen.isTable && !TABLE_NAME.test(file)) this.found.push({ file, tables });
      return tables;
    } catch (error) {
      if (seen.isTable || !(error instanceof FleetlensError)) throw error;
      this.found.push({ file, error, tables: [] });
      return [];
    }
  }

  /** The tables without the strays, and with a warning for each. */
  settle(all: Table[]): Table[] {
    const strays = new Set(this.found.flatMap(({ tables }) => tables));
    const tables = all.filter((table) => !strays.has(table));
    const at = tables.findIndex(({ toleratesStrays }) => toleratesStrays);
    if (at < 0) {
      const error = this.found.find((stray) => stray.error)?.error;
      if (error) throw error;
      return all;
    }
    const warnings = this.found.map(({ file }) =>
      atPlace(
        { file },
        "This could not be read as a table, and was left out. Give it alone to see why." +
          (LOG_NAME.test(file) && !DEBUG_LOG_NAME.test(file)
            ? ` It may be a test's log, ${NO_ALL_CLEAR}`
            : ""),
      ),
    );
    return tables.with(at, { ...tables[at], warnings: [...tables[at].warnings, ...warnings] });
  }
}
