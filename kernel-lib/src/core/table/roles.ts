import { FleetlensError, quote, type Place } from "../error";
import { unknownName } from "../names";

/** `Start Time`, `start_time` and `startTime` are one name. */
export function simplified(name: string): string {
  return name.toLowerCase().replace(/[\s_.-]/g, "");
}

export interface RoleSearch<Role extends string> {
  /** The usual column names of each role. */
  readonly names: Readonly<Record<Role, readonly string[]>>;
  /** Columns that the user named, which come before the usual names. */
  readonly chosen?: Readonly<Partial<Record<Role, string>>>;
  /** What to do when a role has no column, or several. */
  readonly remedy: (role: Role) => string;
}

/** Finds the column that plays each role in a table, such as its time or its node. */
export class Roles<Role extends string> {
  private readonly known: ReadonlySet<string>;
  private readonly chosen: readonly string[];

  constructor(private readonly search: RoleSearch<Role>) {
    const chosen = Object.values<string | undefined>(search.chosen ?? {});
    this.chosen = chosen.flatMap((name) => (name === undefined ? [] : [simplified(name)]));
    const usual = Object.values<readonly string[]>(search.names).flat();
    this.known = new Set([...usual.map(simplified), ...this.chosen]);
  }

  recognises(name: string): boolean {
    return this.known.has(simplified(name));
  }

  candidates(role: Role, header: readonly string[], place: Place): number[] {
    const where = (test: (name: string) => boolean): number[] =>
      header.flatMap((name, column) => (test(name) ? [column] : []));
    const chosen = this.search.chosen?.[role];
    if (chosen === undefined) {
      const usual = this.search.names[role].map(simplified);
      const free = usual.filter((name) => !this.chosen.includes(name));
      return where((name) => free.includes(simplified(name)));
    }
    if (header.includes(chosen)) return where((name) => name === chosen);
    const alike = where((name) => simplified(name) === simplified(chosen));
    if (alike.length === 0) throw unknownName("column", chosen, header, place);
    return alike;
  }

  find(role: Role, header: readonly string[], place: Place): number | undefined {
    const columns = this.candidates(role, header, place);
    if (columns.length <= 1) return columns.at(0);
    const [first, second] = columns.map((column) => quote(header[column]));
    const cause = `Both ${first} and ${second} could be the ${role} column.`;
    throw new FleetlensError(`${cause} ${this.search.remedy(role)}`, place);
  }

  require(role: Role, header: readonly string[], place: Place): number {
    const column = this.find(role, header, place);
    if (column !== undefined) return column;
    const names = header.slice(0, 20).map(quote).join(", ") + (header.length > 20 ? ", …" : "");
    throw new FleetlensError(
      `There is no ${role} column among ${names || "the columns"}. Its usual names are ` +
        `${this.search.names[role].join(", ")}. ${this.search.remedy(role)}`,
      place,
    );
  }
}
