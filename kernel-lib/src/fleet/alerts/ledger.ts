import { greatest, group, max, min } from "d3-array";

import { hashOf } from "../../core/hash";
import type { History } from "../history/history";
import type { AlertEvent } from "./alert";
import { batchesOf, batchOf, isSameNodes, isSignOf, isSpreadOf, type Batch } from "./causes";
import { circumstancesAround, nodesOf, type Episode, type News } from "./episode";
import { reasonOf } from "./reason";
import { kindOf, metricsOf } from "./sizes";

/** An alert while it is being kept. */
export interface Entry {
  readonly id: string;
  readonly severity: Episode["severity"];
  readonly reason: string;
  readonly batches: Batch[];
  /** Its nodes that are still bad, each with the episodes that keep it so. */
  readonly nodes: Map<string, Set<Episode>>;
  opened: number;
  resolved?: number;
  wholeCluster: boolean;
  isWidespread: boolean;
}

/** Whether so many of a cluster's nodes are off that the rest may no longer be the majority. */
export function isWidespread(nodes: number, running: number): boolean {
  return nodes > running / 3 && nodes > 2;
}

/** A few nodes are always away. */
export function isWholeCluster(nodes: number, running: number): boolean {
  return nodes > 1 && nodes >= 0.85 * running;
}

/** Gathers one cluster's episodes into alerts, one for each cause, and writes down their events. */
export class Ledger {
  readonly entries: Entry[] = [];
  readonly events: AlertEvent[] = [];
  private open: Entry[] = [];
  private readonly entryOf = new Map<Episode, Entry>();

  constructor(
    private readonly history: History,
    private readonly cluster: string,
    private readonly hasParts: boolean,
    /** How many nodes the cluster has by now. */
    private readonly running: () => number,
  ) {}

  /** Whether a node has an open fault of its own, not one that it shares with much of the cluster. */
  hasOwnFault(node: string): boolean {
    return this.open.some(
      (entry) => entry.severity === "fault" && !entry.isWidespread && entry.nodes.has(node),
    );
  }

  record({ begun, ended }: News): void {
    const events = [...(begun.length > 0 ? this.begin(begun) : []), ...this.resolve(ended)];
    this.events.push(...events.sort((a, b) => a.time.getTime() - b.time.getTime()));
  }

  private begin(begun: readonly Episode[]): AlertEvent[] {
    const running = this.running();
    const known = new Set(this.open);
    const gains = new Map<Entry, { nodes: Set<string>; episodes: Episode[] }>();
    for (const batch of batchesOf(begun)) {
      for (const [home, part] of this.homesOf(batch, running)) {
        const entry = home ?? this.newEntry(part);
        const gain = gains.get(entry) ?? { nodes: new Set(), episodes: [] };
        gains.set(entry, gain);
        entry.batches.push(part);
        for (const episode of part.episodes) {
          const { node } = episode.series;
          if (!entry.nodes.has(node)) gain.nodes.add(node);
          if (gain.nodes.has(node)) gain.episodes.push(episode);
          this.join(entry, episode);
        }
      }
    }
    return [...gains].flatMap(([entry, { episodes }]) => {
      this.measureWidth(entry, running);
      const time = max(episodes, ({ opened }) => opened);
      if (time === undefined) return [];
      if (!known.has(entry)) entry.opened = time;
      return this.eventOf(entry, known.has(entry) ? "widened" : "opened", time, episodes);
    });
  }

  /** The open alert that a batch belongs to, if any. A batch of improvements may be parted. */
  private homesOf(batch: Batch, running: number): [Entry | undefined, Batch][] {
    const { severity } = batch.episodes[0];
    const peers = this.open.filter((entry) => entry.severity === severity).reverse();
    const home =
      peers.find((entry) => isSameNodes(batch, entry)) ??
      peers.find((entry) => isSpreadOf(batch, entry, running));
    const fault =
      severity === "notice" &&
      this.open.findLast((entry) => entry.severity === "fault" && isSignOf(batch, entry));
    if (!fault) return [[home, batch]];
    // A node that slows down also runs cooler, which is a sign of its fault and no good news.
    const parts = group(batch.episodes, ({ series }) => fault.nodes.has(series.node));
    return [...parts].map(([isSign, episodes]) => [
      isSign ? fault : home,
      batchOf(batch.symptom, episodes),
    ]);
  }

  private newEntry(batch: Batch): Entry {
    const { episodes, symptom } = batch;

    const first = min(episodes, ({ series }) => series.node) ?? "";
    const entry: Entry = {
      id: hashOf([this.cluster, first, symptom, min(episodes, ({ since }) => since)].join("\n")),
      severity: episodes[0].severity,
      reason: reasonOf(batch, this.hasParts),
      batches: [],
      nodes: new Map(),
      opened: NaN,
      wholeCluster: false,
      isWidespread: false,
    };
    this.entries.push(entry);
    this.open.push(entry);
    return entry;
  }

  private join(entry: Entry, episode: Episode): void {
    const { node } = episode.series;
    // An improvement that is only a sign of the fault does not keep it open.
    if (episode.severity !== entry.severity) return;
    entry.nodes.set(node, (entry.nodes.get(node) ?? new Set<Episode>()).add(episode));
    this.entryOf.set(episode, entry);
  }

  private measureWidth(entry: Entry, running: number): void {
    entry.wholeCluster ||= isWholeCluster(entry.nodes.size, running);
    entry.isWidespread ||= isWidespread(entry.nodes.size, running);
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
      kind: kindOf(episodes.filter(({ severity }) => severity === entry.severity)),
      cluster: this.cluster,
      nodes: nodesOf(episodes),
      metrics: metricsOf(episodes),
      ...circumstancesAround(this.history, episodes, entry.severity),
    };
  }
}
