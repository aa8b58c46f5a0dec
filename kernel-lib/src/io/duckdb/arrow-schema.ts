const DURATION_TYPE = 18;
/** By Arrow's number for the unit. */
const TICKS_A_SECOND = [1, 1e3, 1e6, 1e9];
const DEFAULT_UNIT = 1;

/**
 * The columns that are durations, with their ticks a second. Parquet has no such type, so pandas
 * and Polars store integers, and tell what they are only in this FlatBuffer of Arrow's schema.
 */
export function durationColumns(base64: string): Map<string, number> {
  const bytes = Buffer.from(base64, "base64");
  const follow = (at: number): number => at + bytes.readUInt32LE(at);
  /** Where a table keeps a field; 0 if it is left at its default. */
  const field = (table: number, index: number): number => {
    const layout = table - bytes.readInt32LE(table);
    const slot = 4 + 2 * index;
    const offset = slot < bytes.readUInt16LE(layout) ? bytes.readUInt16LE(layout + slot) : 0;
    return offset && table + offset;
  };
  const message = follow(bytes.readInt32LE(0) === -1 ? 8 : 4);
  const columns = follow(field(follow(field(message, 2)), 1));
  const durations = new Map<string, number>();
  for (let index = 0; index < bytes.readUInt32LE(columns); index++) {
    const column = follow(columns + 4 + 4 * index);
    if (bytes[field(column, 2)] !== DURATION_TYPE) continue;
    const name = follow(field(column, 0));
    const unit = field(follow(field(column, 3)), 0);
    durations.set(
      bytes.toString("utf8", name + 4, name + 4 + bytes.readUInt32LE(name)),
      TICKS_A_SECOND[unit ? bytes.readInt16LE(unit) : DEFAULT_UNIT],
    );
  }
  return durations;
}
