import {
  isTime,
  quote,
  type Address,
  type ClusterData,
  type FleetState,
} from "../../../kernel-lib/src/browser";
import type { Measurements } from "./measurements";

/** What all the figures of a cluster's page share, and a link keeps. */
export interface Sight extends Pick<FleetState, "confidence" | "zoom"> {
  readonly metric: string;
  /** Absent until the reader chooses one. */
  readonly node?: string;
}

/** What an address names, with a notice for each part of it that cannot be shown. */
export function sightAt(
  address: Address,
  { settings, metric: usualMetric, extent }: ClusterData,
  { metrics, nodes }: Measurements,
): { sight: Sight; notices: string[] } {
  const notices: string[] = [];
  const refuse = (notice: string): undefined => void notices.push(notice);
  const among = (kind: "metric" | "node", names: readonly string[]): string | undefined => {
    const name = address[kind];
    if (name === undefined || names.includes(name)) return name;
    return refuse(`This cluster has no ${kind} ${quote(name)}, so another is shown.`);
  };
  const confidence = (): number | undefined => {
    if (address.confidence === undefined) return undefined;
    const level = Number(address.confidence);
    if (level > 0 && level < 1) return level;
    return refuse(
      `The link's confidence, ${quote(address.confidence)}, is not between 0 and 1, so the report's own is used.`,
    );
  };
  const zoom = (): Sight["zoom"] => {
    if (address.from === undefined && address.to === undefined) return undefined;
    const [from, to] = [address.from, address.to].map((text, end) =>
      text === undefined ? extent[end] : isTime(text) ? Date.parse(text) : NaN,
    );
    if (Number.isNaN(from + to))
      return refuse("The link's zoom needs dates such as 2024-05-01, so all the time is shown.");
    if (from < to && from < extent[1] && to > extent[0]) return [from, to];
    return refuse("The link's zoom lies outside these measurements, so all the time is shown.");
  };
  const sight = {
    metric: among("metric", metrics) ?? usualMetric,
    node: among("node", nodes),
    confidence: confidence() ?? settings.confidence,
    zoom: zoom(),
  };
  return { sight, notices };
}

export function addressOf({ metric, node, confidence, zoom }: Sight, data: ClusterData): Address {
  const [from, to] = zoom?.map((time) => new Date(time).toISOString()) ?? [];
  const { cluster, confidence: usual } = data.settings;
  const level = confidence === usual ? undefined : String(confidence);
  return { cluster, metric, node, confidence: level, from, to };
}

export const isSameZoom = (a: Sight["zoom"], b: Sight["zoom"]): boolean =>
  a?.[0] === b?.[0] && a?.[1] === b?.[1];
