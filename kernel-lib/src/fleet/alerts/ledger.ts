import { greatest, group, max, min } from "d3-array";
import { compareNaturally } from "../../core/names";
import type { AlertEvent } from "./alert";
import { batchesOf, batchOf, isSameNodes, isSpreadOf, type Batch } from "./causes";
import type { Episode, News } from "./episode";
import { kindOf, metricsOf } from "./sizes";

/** An alert while it is being kept. */
export interface Entry {
  readonly id: string;
  readonly severity: Episode["severity"];
  readonly batches: Batch[];
  /** Its nodes that are still bad, each with the episodes that keep it so. */
  readonly nodes: Map<string, Set<Episode>>;
  readonly opened: number;
  resolved?: number;
  wholeCluster: boolean;
  isWidespread: boolean;
}

/** An alert is widespread once it has more than this share of the nodes that run. */
const WIDESPREAD = 1 / 3;
const WHOLE_CLUSTER = 0.8;

/** Gathers one cluster's episodes into alerts, one for each cause, and writes down their events. */
export class Ledger {
  readonly entries: Entry[] = [];
  readonly events: AlertEvent[] = [];
  private open: Entry[] = [];
  private readonly entryOf = new Map<Episode, Entry>();
  private readonly places: ReadonlyMap<string, number>;

  constructor(
    private readonly cluster: string,
    nodes: readonly string[],
  ) {
    this.places = new Map(nodes.map((node, place) => [node, place]));
  }

  /** Whether a node has an open fault of its own, not one that it shares with much of the cluster. */
  hasOwnFault(node: string): boolean {
    return this.open.some(
      (entry) => entry.severity === "fault" && !entry.isWidespread && entry.nodes.has(node),
    );
  }

  /** Takes in a round's news. `running` is the number of nodes that the cluster has by now. */
  record({ begun, ended }: News, running: number): void {
    if (begun.length + ended.length === 0) return;
    const joined = new Map<Entry, { isNew: boolean; episodes: Episode[] }>();
    for (const batch of batchesOf(begun)) {
      for (const [entry, part] of this.homesOf(batch)) {
        const home = entry ?? this.newEntry(part);
        const news = joined.get(home) ?? { isNew: !entry, episodes: [] };
        joined.set(home, news);
        const isAdded = new Set(news.episodes.map(({ series }) => series.node));
        for (const episode of part.episodes) {
          const { node } = episode.series;
          if (!home.nodes.has(node) || isAdded.has(node)) news.episodes.push(episode);
          if (!home.nodes.has(node)) isAdded.add(node);
          this.join(home, episode);
        }
        home.batches.push(part);
      }
    }
    const events: AlertEvent[] = [];
    for (const [entry, { isNew, episodes }] of joined) {
      this.measureWidth(entry, running);
      if (episodes.length === 0) continue;
      const time = isNew ? entry.opened : (max(episodes, ({ opened }) => opened) ?? NaN);
      events.push(this.eventOf(entry, isNew ? "opened" : "widened", time, episodes));
    }
    events.push(...this.resolve(ended));
    this.events.push(...events.sort((a, b) => a.time.getTime() - b.time.getTime()));
  }

  private homesOf(batch: Batch): [Entry | undefined, Batch][] {
    const { severity } = batch.episodes[0];
    const placeOf = (node: string): number => this.places.get(node) ?? NaN;
    const peers = this.open.filter((entry) => entry.severity === severity).reverse();
    const home =
      peers.find((entry) => isSameNodes(batch, entry)) ??
      peers.find((entry) => isSpreadOf(batch, entry, placeOf));
    const fault =
      severity === "notice" &&
      this.open.findLast((entry) => entry.severity === "fault" && isSameNodes(batch, entry));
    if (!fault) return [[home, batch]];
    // A node that slows down also runs cooler, which is a sign of its fault and no good news.
    const parts = group(batch.episodes, ({ series }) => fault.nodes.has(series.node));
    return [...parts].map(([isSign, episodes]) => [
      isSign ? fault : home,
      batchOf(batch.symptom, episodes),
    ]);
  }

  private newEntry({ episodes, symptom }: Batch): Entry {
    const opened = max(episodes, (episode) => episode.opened) ?? NaN;
    const first = min(episodes, ({ series }) => series.node) ?? "";
    const entry: Entry = {
      id: hashOf([this.cluster, first, symptom, min(episodes, ({ since }) => since)].join("\n")),
      severity: episodes[0].severity,
      batches: [],
      nodes: new Map(),
      opened,
      wholeCluster: false,
      isWidespread: false,
    };
    this.entries.push(entry);
    this.open.push(entry);
    return entry;
  }

  private join(entry: Entry, episode: Episode): void {
    const { node } = episode.series;
    if (episode.severity !== entry.severity) return;
    entry.nodes.set(node, (entry.nodes.get(node) ?? new Set<Episode>()).add(episode));
    this.entryOf.set(episode, entry);
  }

  private measureWidth(entry: Entry, running: number): void {
    const { size } = entry.nodes;
    entry.wholeCluster ||= size > 1 && size >= WHOLE_CLUSTER * running;
    entry.isWidespread ||= size > WIDESPREAD * running && size > 2;
    if (!entry.isWidespread) return;
    for (const { episodes } of entry.batches)
      for (const episode of episodes) episode.isWidespread = true;
  }

  private resolve(ended: readonly Episode[]): AlertEvent[] {
    const freeing = ended.filter((episode) => {
      const { node } = episode.series;
      const nodes = this.entryOf.get(episode)?.nodes;
      nodes?.get(node)?.delete(episode);
      return nodes?.get(node)?.size === 0 && nodes.delete(node);
    });
    const events = [...group(freeing, (episode) => this.entryOf.get(episode))].flatMap(
      ([entry, episodes]) => {
        const last = greatest(episodes, ({ end }) => end?.time)?.end;
        if (!entry || !last) return [];
        if (entry.nodes.size === 0) entry.resolved = last.time;
        return { ...this.eventOf(entry, "resolved", last.time, episodes), cause: last.cause };
      },
    );
    this.open = this.open.filter(({ resolved }) => resolved === undefined);
    return events;
  }

  private eventOf(
    entry: Entry,
    type: AlertEvent["type"],
    time: number,
    episodes: readonly Episode[],
  ): AlertEvent {
    return {
      alert: entry.id,
      time: new Date(time),
      type,
      severity: entry.severity,
      kind: kindOf(episodes),
      cluster: this.cluster,
      nodes: [...new Set(episodes.map(({ series }) => series.node))].sort(compareNaturally),
      metrics: metricsOf(episodes),
    };
  }
}

/** FNV-1a, as eight hexadecimal digits: short enough to type. */
function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
