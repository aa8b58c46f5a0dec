import { FleetlensError, type Place } from "../../core/error";
import type { Layout, Narrowing } from "../../core/table/table";
import type { MeasurementLayout } from "./measurement-layout";
import { hasPeriod, type Selection } from "./selection";
import { splitUnit } from "./units";

/** A selection, in terms of the columns of one table. */
export function narrowingOf(
  layout: MeasurementLayout,
  selection: Selection,
  header: readonly string[],
  place: Place,
): Narrowing {
  if (layout.isRaw(header, place)) return { unwanted: [], names: [] };
  const { clusters, metrics, since, until } = selection;
  const roles = layout.locate(header, place);
  const isWanted = (label: string): boolean =>
    metrics?.some((metric) => mayName(label, metric, roles.subgroup !== undefined)) ?? true;
  const names = [];
  if (clusters && roles.cluster !== undefined) {
    names.push({
      column: roles.cluster,
      accepts: (text: string) => clusters.includes(text.normalize()),
    });
  }
  if (metrics && roles.metric !== undefined)
    names.push({ column: roles.metric, accepts: isWanted });
  const unwanted = layout
    .plan(header, place)
    .flatMap((kind, column) => (kind === "number?" && !isWanted(header[column]) ? column : []));
  if (roles.time === undefined && hasPeriod(selection))
    throw new FleetlensError("There is no time column, so no period can be chosen.", place);
  const period = roles.time === undefined ? undefined : { column: roles.time, since, until };
  return { unwanted, names, period };
}

/** Whether a column's name, or a cell of the metric column, may stand for this metric. */
export function mayName(label: string, metric: string, hasSubgroups: boolean): boolean {
  const { name } = splitUnit(label);
  return name === metric || (hasSubgroups && metric.startsWith(`${name}_`));
}

/** The same layout, which also tells a database what it may leave unread. */
export function narrowed(layout: MeasurementLayout, selection: Selection): Layout {
  const narrow: Layout["narrow"] = (header, place) => narrowingOf(layout, selection, header, place);
  return Object.assign(Object.create(layout) as Layout, { narrow });
}
