import { atPlace, FleetlensError } from "../../core/error";
import type { Layout, Table } from "../../core/table/table";

const LOG_NAME = /\.log(?:\.h\d+)?(?:\.gz)?$/i;

/**
 * A tool's folder of logs also gathers files that are no table at all, such as its own debug log.
 * Beside such logs they are left out with a warning. Anywhere else they stop the load.
 */
export class Strays {
  private readonly found: { file: string; error: FleetlensError }[] = [];
  private readonly areExpected: boolean;

  constructor(locations: readonly (string | URL)[]) {
    this.areExpected = locations.length > 1 && locations.some((one) => LOG_NAME.test(String(one)));
  }

  /** A file whose header was understood is no stray, and its faults are never passed over. */
  async read(
    file: string,
    layout: Layout,
    read: (layout: Layout) => Promise<Table[]>,
  ): Promise<Table[]> {
    if (!this.areExpected) return read(layout);
    const seen = { isTable: false };
    const plan: Layout["plan"] = (header, place) => {
      const kinds = layout.plan(header, place);
      seen.isTable ||= !layout.isRaw?.(header);
      return kinds;
    };
    try {
      return await read(Object.assign(Object.create(layout) as Layout, { plan }));
    } catch (error) {
      if (seen.isTable || !(error instanceof FleetlensError)) throw error;
      this.found.push({ file, error });
      return [];
    }
  }

  /** The same tables, with a warning for each stray. */
  settle(tables: Table[]): Table[] {
    if (this.found.length === 0) return tables;
    const at = tables.findIndex(({ toleratesStrays }) => toleratesStrays);
    if (at < 0) throw this.found[0].error;
    const warnings = this.found.map(({ file }) =>
      atPlace(
        { file },
        "This could not be read as a table, and was left out. Give it alone to see why.",
      ),
    );
    return tables.with(at, { ...tables[at], warnings: [...tables[at].warnings, ...warnings] });
  }
}
