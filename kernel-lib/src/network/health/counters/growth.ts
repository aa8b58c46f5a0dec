import { greatest } from "d3-array";
import { FleetlensError } from "../../../core/error";
import { formatMinute } from "../../../core/format";
import { SWEPT_FIELDS } from "../../counters/ibqueryerrors";
import type { PortField } from "../../counters/infiniband";
import type { PortCounters, Sweep } from "../../counters/port-counters";
import type { PortIndex, Scope } from "../../counters/port-index";
import { linksOf } from "../../topology/find";

/** What a counter gained from one reading to the next. */
export interface Step {
  readonly by: number;
  /** A limit, a reset or a threshold may hide more. */
  readonly isLeast: boolean;
  /** The earlier run of ibqueryerrors listed nothing of this node, but may not have reached it. */
  readonly mayBeOld: boolean;
  /** NaN if the readings have no times. */
  readonly from: number;
  readonly to: number;
}

type Change = "first" | "rose" | "fell" | "kept" | "none";

/**
 * One counter of every port, from reading to reading. A total is known to lie in a range: exactly
 * if it was printed, from 0 to the threshold if it was left out, and from its limit up if it is stuck.
 */
export class CounterGrowth {
  readonly steps: Map<number, Step[]> = new Map();
  /** The ports at which it was stuck, or fell, in any reading. */
  readonly stuck: Set<number> = new Set();
  readonly reset: Set<number> = new Set();
  /** The ports at which it had a total, and that a later run with gaps left out. */
  readonly vanished: Set<number> = new Set();
  /** For each port, the most that one interval's growth may be understated by. */
  readonly hidden: Float64Array;
  /** For each port, how many readings had it. */
  readonly readings: Uint32Array;
  /** For each port, when it was last read. */
  readonly time: Float64Array;
  private readonly low: Float64Array;
  private readonly high: Float64Array;

  /** `countsAfterReset` is false where a total that falls may only be another tool's. */
  constructor(
    ports: number,
    private readonly countsAfterReset: boolean,
  ) {
    this.hidden = new Float64Array(ports);
    this.readings = new Uint32Array(ports);
    this.low = new Float64Array(ports);
    this.high = new Float64Array(ports);
    this.time = new Float64Array(ports);
  }

  observe(port: number, low: number, high: number, to: number, mayBeOld = false): Change {
    const wasLow = this.low[port];
    const wasHigh = this.high[port];
    const from = this.time[port];
    this.low[port] = low;
    this.high[port] = high;
    this.time[port] = to;
    if (high === Infinity) this.stuck.add(port);
    if (this.readings[port]++ === 0) return "first";

    const fell = high < wasLow;
    if (fell) this.reset.add(port);
    // What a counter has after a reset, it has gained since the earlier reading.
    const by = fell ? Number(this.countsAfterReset) * low : Math.max(0, low - wasHigh);
    const hidden = fell ? Infinity : high - wasLow - by;
    if (hidden > this.hidden[port]) this.hidden[port] = hidden;
    if (by > 0) {
      const steps = this.steps.get(port) ?? [];
      steps.push({ by, isLeast: hidden > 0, mayBeOld, from, to });
      this.steps.set(port, steps);
    }
    return fell ? "fell" : by > 0 ? "rose" : low > 0 ? "kept" : "none";
  }

  /**
   * For a port that a run with gaps leaves out. If it had errors, it was either reset or not read,
   * and its last total is kept, so that old errors cannot come back as new.
   */
  observeInDoubt(port: number, threshold: number, time: number): Change {
    if (this.low[port] <= threshold) return this.observe(port, 0, threshold, time);
    this.vanished.add(port);
    this.readings[port]++;
    this.hidden[port] = Infinity;
    return "none";
  }
}

/** The growth of every counter over readings that can be compared, given in the order of time. */
export class Growth {
  readonly counters: Map<PortField, CounterGrowth> = new Map();
  /** The counters that a run of ibqueryerrors was told not to print. */
  readonly suppressed: Set<PortField> = new Set();
  /** The nodes that some reading is known to have reached. */
  private readonly reached = new Set<number>();
  private last?: PortCounters;

  /** `sweeps` are all the runs of ibqueryerrors among the readings. */
  constructor(
    private readonly index: PortIndex,
    private readonly isOneTool: boolean,
    private readonly sweeps: readonly Sweep[],
  ) {}

  stepsOf(field: PortField, port: number): readonly Step[] {
    return this.counters.get(field)?.steps.get(port) ?? [];
  }

  /** `scope` is that of a run of ibqueryerrors. */
  add(reading: PortCounters, scope?: Scope): void {
    const { sweep, time = NaN } = reading;
    const order = new OrderCheck(this.index);
    const isListed = new Uint8Array(this.index.size);
    const isSuppressed = (field: PortField): boolean => sweep?.thresholds[field] === Infinity;
    const swept = sweep ? SWEPT_FIELDS.filter((field) => !isSuppressed(field)) : [];
    for (const field of SWEPT_FIELDS.filter(isSuppressed)) this.suppressed.add(field);
    for (const [at, port] of this.index.numbersOf(reading.ports).entries()) {
      if (port === undefined || isListed[port]++) continue;
      const { totals, stuck, time: when = time } = reading.ports[at];
      const mayBeOld = !this.reached.has(this.index.nodeOf(port));
      for (const field of Object.keys(totals) as PortField[]) {
        const total = Number(totals[field]);
        const high = stuck?.includes(field) ? Infinity : total;
        order.add(port, this.of(field).observe(port, total, high, when, mayBeOld), total);
      }
      for (const field of swept) {
        if (totals[field] !== undefined) continue;
        order.add(port, this.of(field).observe(port, 0, sweep?.thresholds[field] ?? 0, when), 0);
      }
    }
    for (const node of this.index.listedBy(reading)) this.reached.add(node);
    if (sweep && scope) {
      const silent = this.index.silentPorts(reading, scope);
      const hasGaps = scope.fit === "near" || this.index.unplacedFailures(sweep) > 0;
      for (const node of this.surelyReached(sweep, scope)) this.reached.add(node);
      for (const field of swept) {
        const [counter, threshold] = [this.of(field), sweep.thresholds[field] ?? 0];
        for (const port of silent) {
          const change = hasGaps
            ? counter.observeInDoubt(port, threshold, time)
            : counter.observe(port, 0, threshold, time);
          order.add(port, change, 0);
        }
      }
    }
    if (this.last) this.checkOrder(this.last, reading, order);
    this.last = reading;
  }

  /** Hosts that are off, or queries that fail, in every run cast no doubt on the others. */
  private surelyReached(sweep: Sweep, { nodes, fit }: Scope): number[] {
    const { index, sweeps } = this;
    const failures = index.unplacedFailures(sweep);
    if (sweeps.some((other) => index.unplacedFailures(other) < failures)) return [];
    const fullest = greatest(sweeps, (other) => other.nodes) ?? sweep;
    if (fit !== "near" || fullest.nodes === sweep.nodes) return [...nodes];
    // A switch cannot be what was missed if it has more ports than the run lacks.
    const { topology } = index;
    return [...nodes].filter(
      (node) =>
        topology.nodes[node].kind === "switch" &&
        linksOf(topology, node).length > fullest.ports - sweep.ports,
    );
  }

  private of(field: PortField): CounterGrowth {
    let counter = this.counters.get(field);
    if (!counter) {
      this.counters.set(field, (counter = new CounterGrowth(this.index.size, this.isOneTool)));
    }
    return counter;
  }

  private checkOrder(last: PortCounters, next: PortCounters, order: OrderCheck): void {
    const [from, to] = [last.time ?? NaN, next.time ?? NaN];
    const isOrdered = from < to || !this.isOneTool || !order.seemsReversed();
    if (isOrdered && !(from > to)) return;
    const cause =
      from > to
        ? `This reading is from ${formatMinute(to)}, but follows one from ${formatMinute(from)}`
        : "Counters of several cables are lower than in the reading before, and none is higher";
    throw new FleetlensError(
      `${cause} (${last.source}). Give the earliest file first. If they are in order, start each ` +
        'with the line that "date -Is" prints.',
      { file: next.source },
    );
  }
}

/** Tells two readings in the wrong order from counters that were cleared. */
class OrderCheck {
  private readonly seen = new Set<Change | "fell part way">();
  private readonly fallen = new Set<number>();

  constructor(private readonly index: PortIndex) {}

  add(port: number, change: Change, total: number): void {
    if (change === "none" || change === "first") return;
    this.seen.add(change === "fell" && total > 0 ? "fell part way" : change);
    if (change !== "fell") return;
    this.fallen.add(Math.min(port, this.index.topology.links.reverse.at(port) ?? port));
  }

  /** Clearing one cable lowers no other, and clearing all of them leaves no total as it was. */
  seemsReversed(): boolean {
    const { seen, fallen } = this;
    return fallen.size > 1 && seen.has("fell part way") && seen.has("kept") && !seen.has("rose");
  }
}
