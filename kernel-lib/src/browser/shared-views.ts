export { addPanel } from "../views/ranking/figure";
export type { RankingPayload } from "../views/ranking/kind";
export { openPanels } from "../views/ranking/stored";
export { findKind, parsePayload } from "../views/registry";
export { formatConfidence, SYNTHETIC_LABEL } from "../views/shared/captions";
export { isTime } from "../views/shared/cells";
export {
  commTarget,
  KERNEL_NAME,
  type KernelMessage,
  type PageMessage,
  type Parcel,
} from "../views/shared/channel";
export { toCss } from "../views/shared/colour";
export { Column, FIGURE_PADDING } from "../views/shared/column";
export type { Details, Fact } from "../views/shared/details";
export type { Drawing, Raster, Surface } from "../views/shared/drawing";
export type { Box } from "../views/shared/marks";
export { MOST_BYTES } from "../views/shared/pack";
export {
  fromFragment,
  FRONT_PAGE,
  PART_PROPERTY,
  toFragment,
  UNKNOWN_CLUSTER,
  type Address,
  type ClusterData,
  type Summarised,
} from "../views/shared/report-page";
export { LIGHT_THEME, type Theme } from "../views/shared/theme";
export { packedSchema, validate } from "../views/shared/validate";
export { MIME_TYPE, type Packed, type Payload, type View } from "../views/shared/view";
export { openTable, unpackRows } from "../views/table/codec";
export type { TablePayload } from "../views/table/kind";
export {
  cellWriters,
  describeColumnsLeftOut,
  describeLeftOut,
  describeSize,
  headingOf,
  sortedRows,
  tableCsv,
  type Sorting,
  type Table,
} from "../views/table/model";
export { CSV_METHOD, ROWS_METHOD, TABLE_PAGE } from "../views/table/protocol";
