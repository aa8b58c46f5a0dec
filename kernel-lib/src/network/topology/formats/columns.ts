import type { Place } from "../../../core/error";
import { Roles } from "../../../core/table/roles";
import type { ColumnKind, Layout, Table } from "../../../core/table/table";

/** A table of text, whose columns are found by their usual names. */
export class TextColumns<Role extends string> implements Layout {
  readonly cannotSkip = true;
  private readonly roles: Roles<Role>;

  constructor(
    private readonly names: Readonly<Record<Role, readonly string[]>>,
    private readonly required: readonly NoInfer<Role>[],
    remedy: string,
  ) {
    this.roles = new Roles({ names, remedy: () => remedy });
  }

  recognises(name: string): boolean {
    return this.roles.recognises(name);
  }

  plan(header: readonly string[], place: Place): ColumnKind[] {
    for (const role of this.required) this.roles.require(role, header, place);
    const read = (Object.keys(this.names) as Role[]).map((role) => this.find(role, header));
    return header.map((_, column) => (read.includes(column) ? "text" : "skip"));
  }

  /** A row's cell for a role, or undefined if it is empty or there is no such column. */
  reader(table: Table, role: Role): (row: number) => string | undefined {
    const index = this.find(role, table.header);
    const column = index === undefined ? undefined : table.columns[index];
    if (column?.kind !== "text") return () => undefined;
    return (row) => column.texts[column.codes[row]] || undefined;
  }

  /** Of several that could play a role, such as `kind` and `type`, the one with its very name. */
  private find(role: Role, header: readonly string[]): number | undefined {
    return header.includes(role)
      ? header.indexOf(role)
      : this.roles.candidates(role, header, {})[0];
  }
}
