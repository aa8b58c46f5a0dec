export { compressHostlist } from "../core/hostlist";
export { FleetlensError, messageOf, quote } from "../core/error";
export {
  countOf,
  digitsToResolve,
  formatCount,
  formatDay,
  formatMinute,
  formatNumber,
  metricLabel,
  withUnit,
} from "../core/format";
export { unknownName } from "../core/names";
export { forReaderWithoutOptions } from "../core/options";
export { inSlices, type Steps } from "../core/steps";
export { unpacked, type NamedBytes } from "../core/table/gzip";
export { openTableFile } from "../core/table/read-bytes";
