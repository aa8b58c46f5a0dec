import {
  preferInfiniband,
  scrapedOnce,
  type Locator,
  type NetworkReading,
} from "../../network/counters/labelled-readings";
import type { Labels } from "../../network/counters/metrics";
import type { Sample } from "../../network/counters/source";
import type { CounterQuery } from "./queries";

/** One series at one moment. */
export interface Point {
  readonly labels: Labels;
  readonly value: number;
}

const DOWN = "Prometheus cannot scrape the exporter (up is 0).";

const targetOf = ({ job = "", instance = "" }: Labels): string => `${job}\0${instance}`;

/** Makes samples of the answers for one moment after another, and tells which nodes are down. */
export class SampleMaker {
  /** The nodes that each target last spoke for: one exporter may serve many switches. */
  private nodesOfTarget = new Map<string, Set<string>>();
  private readonly jobs = new Set<string>();

  constructor(
    readonly queries: readonly CounterQuery[],
    private readonly locate: Locator,
  ) {}

  /** `answers` has the points of `up`, of the ports that are down, and then of each query. */
  make([up, downPorts, ...answers]: readonly (readonly Point[])[]): Sample {
    const dead = new Set(
      up.filter(({ value }) => value === 0).map(({ labels }) => targetOf(labels)),
    );
    const isDead = ({ labels }: Point): number => Number(dead.has(targetOf(labels)));
    const answering = new Set<string | undefined>();
    const found: NetworkReading[] = [];
    const spokenFor = new Map<string, Set<string>>();
    this.queries.forEach(
      ({ counter, unit, direction, network, combine, marksSaturation }, index) => {
        const livingFirst = answers[index].toSorted((a, b) => isDead(a) - isDead(b));
        for (const point of scrapedOnce(livingFirst, this.locate)) {
          const { labels, value } = point;
          const address = this.locate(labels);
          if (!address) continue;
          const saturated = marksSaturation && value === Infinity;
          found.push({
            reading: {
              counter,
              ...address,
              direction,
              value,
              unit,
              saturated,
              ...(combine && { combine }),
            },
            network,
          });
          const target = targetOf(labels);
          spokenFor.set(target, (spokenFor.get(target) ?? new Set<string>()).add(address.node));
          if (!isDead(point)) answering.add(labels.instance);
          if (labels.job) this.jobs.add(labels.job);
        }
      },
    );
    // An exporter that one job cannot scrape is not down while another job can.
    const targets = up.filter(
      ({ labels, value }) => value !== 0 || !answering.has(labels.instance),
    );
    const down = this.downNodes(targets, spokenFor).map((node) => ({ node, cause: DOWN }));
    const ports = downPorts.flatMap(({ labels }) => this.locate(labels) ?? []);
    return { readings: preferInfiniband(found, ports), down };
  }

  private downNodes(up: readonly Point[], spokenFor: Map<string, Set<string>>): string[] {
    const dead = up.filter(({ value }) => value === 0);
    for (const target of dead.map(({ labels }) => targetOf(labels))) {
      const before = this.nodesOfTarget.get(target);
      if (before) spokenFor.set(target, before);
    }
    this.nodesOfTarget = spokenFor;
    const nodeOf = ({ labels }: Point): string | undefined => this.locate(labels)?.node;
    const living = new Set(this.jobs.size > 0 ? [] : up.filter(({ value }) => value).map(nodeOf));
    return dead.flatMap((point) => {
      const known = spokenFor.get(targetOf(point.labels));
      if (known) return [...known];
      // A dead exporter of something else, such as GPUs, says nothing about these counters.
      if (this.jobs.size > 0 && !this.jobs.has(point.labels.job ?? "")) return [];
      const node = nodeOf(point);
      return node === undefined || living.has(node) ? [] : [node];
    });
  }
}
