import { checkArgument } from "../../core/arguments";
import { FleetlensError, quote } from "../../core/error";
import { aTopology, type Topology } from "../topology/topology";
import { checkSample } from "./check-sample";
import type { Counter, Frame } from "./frame";
import { combinationOf, type Combination } from "./gauges";
import { staleNotes, unmatchedNotes } from "./notes";
import { placer } from "./placement";
import { Rates } from "./rates";
import type { Reading, Sample } from "./source";
import { Tally } from "./tally";

const FIRST_COUNTERS = [/packet|pkts/i, /byte/i, /stall/i, /error/i];

/** Packets first, then bytes, stalls and errors. The rest keep their order. */
function inCounterOrder(counters: readonly Counter[]): Counter[] {
  const rank = ({ name }: Counter): number => {
    const index = FIRST_COUNTERS.findIndex((pattern) => pattern.test(name));
    return index < 0 ? FIRST_COUNTERS.length : index;
  };
  return counters.toSorted((a, b) => rank(a) - rank(b));
}

/** Makes a frame of each sample in turn, and keeps the totals that the next rates need. */
export class FrameBuilder {
  private readonly rates = new Rates();
  private readonly place: ReturnType<typeof placer>;
  /** The last counters seen, which a frame still needs when every target is dead. */
  private known = [{ name: "packets", unit: "packets/s", hasLinks: true }];

  constructor(private readonly topology: Topology) {
    this.place = placer(topology);
  }

  /** A sample that is refused changes nothing. */
  build(sample: Sample): Frame {
    checkSample(this.topology, sample);
    const { time, label, synthetic, down = [] } = sample;
    const tallies = this.talliesFor(sample);
    const unmatched = this.addReadings(sample, tallies);
    const stale = down.flatMap((target) => this.place({ node: target.node }).nodes);
    const counters = inCounterOrder([...tallies.values()].map((tally) => tally.finish(stale)));
    if (counters.length > 0) {
      this.known = counters.map(({ name, unit, links }) => ({ name, unit, hasLinks: !!links }));
    }
    const notes = [...staleNotes(down), ...unmatchedNotes(unmatched), ...(sample.notes ?? [])];
    return {
      ...(time !== undefined && { time }),
      ...(label !== undefined && { label }),
      counters,
      ...(synthetic && { synthetic }),
      ...(notes.length > 0 && { notes }),
    };
  }

  private talliesFor({
    readings = [],
    counters = {},
    down = [],
    time,
  }: Sample): Map<string, Tally> {
    const tallies = new Map<string, Tally>();
    const start = (name: string, unit: string, combination?: Combination): Tally => {
      const tally = new Tally(this.topology, name, unit, combination);
      tallies.set(name, tally);
      return tally;
    };
    for (const reading of readings) {
      const unit = shownUnit(reading, reading.time ?? time);
      const tally =
        tallies.get(reading.counter) ?? start(reading.counter, unit, combinationOf(reading));
      if (tally.unit === unit) continue;
      throw new FleetlensError(
        `The counter ${quote(tally.name)} comes both in ${quote(tally.unit)} and in ` +
          `${quote(unit)}. Give its readings one unit, or make two counters of it.`,
      );
    }
    for (const [name, arrays] of Object.entries(counters)) {
      start(name, arrays.unit ?? "").setArrays(arrays);
    }
    if (tallies.size > 0 || down.length === 0) return tallies;
    for (const { name, unit, hasLinks } of this.known) {
      const tally = start(name, unit);
      if (hasLinks) tally.links();
    }
    return tallies;
  }

  /** Returns the readings that match no node. */
  private addReadings({ readings = [], time }: Sample, tallies: Map<string, Tally>): Reading[] {
    const unmatched: Reading[] = [];
    this.rates.startRound();
    for (const reading of readings) {
      const tally = tallies.get(reading.counter);
      const placement = this.place(reading, tally?.combination !== undefined);
      if (placement.nodes.length === 0) unmatched.push(reading);
      else {
        const outcome = this.rates.outcomeOf(reading, reading.time ?? time);
        tally?.add(reading, placement, outcome);
      }
    }
    return unmatched;
  }
}

function shownUnit({ unit = "", cumulative }: Reading, time: number | undefined): string {
  if (!cumulative) return unit;
  return `${unit || "1"}/${time === undefined ? "frame" : "s"}`;
}

/**
 * A frame for each sample. A first sample of nothing but totals makes none, as it only starts
 * the rates.
 */
export function toFrames(topology: Topology, samples: readonly Sample[]): Frame[] {
  checkArgument("toFrames", topology, aTopology);
  const given: unknown = samples;
  if (!Array.isArray(given)) throw new FleetlensError("Give the samples as an array.");
  const builder = new FrameBuilder(topology);
  const frames = samples.map((sample) => builder.build(sample));
  if (frames.length < 2) return frames;
  const { readings = [], counters } = samples[0];
  const onlyStarts = !counters && readings.length > 0 && readings.every((one) => one.cumulative);
  return onlyStarts ? frames.slice(1) : frames;
}
