import { median } from "../../core/stats/quantile";
import { seriesKey, stuckValues } from "./rates";
import type { Reading, Sample } from "./source";

/**
 * Puts recorded samples in order, and joins those of one round: nodes are seldom read at the very
 * same moment, and may each have a file. A lone round keeps its totals, as it can have no rates.
 */
export function joinSamples(samples: readonly Sample[]): Sample[] {
  const isTimed = samples.every(({ time }) => time !== undefined);
  const labels = new Map(
    [...new Set(samples.map(({ label }) => label))].map((label, rank) => [label, rank]),
  );
  const rank = ({ time, label }: Sample): number => (isTimed ? time : labels.get(label)) ?? 0;
  const sorted = samples.toSorted((a, b) => rank(a) - rank(b));
  const interval = isTimed ? usualInterval(sorted) : Infinity;

  const rounds: Sample[][] = [];
  let seen = new Set<string>();
  for (const sample of sorted) {
    const keys = (sample.readings ?? []).map(seriesKey);
    const first = rounds.at(-1)?.[0];
    const isNear = first && first.label === sample.label && rank(sample) - rank(first) < interval;
    if (!isNear || keys.some((key) => seen.has(key))) {
      rounds.push([]);
      seen = new Set();
    }
    rounds[rounds.length - 1].push(sample);
    for (const key of keys) seen.add(key);
  }
  return rounds.map((round) => {
    const readings = round.flatMap((sample) => sample.readings ?? []);
    const notes = [...new Set(round.flatMap((sample) => sample.notes ?? []))];
    return {
      ...round[0],
      readings: rounds.length > 1 ? readings : readings.map(asItStands),
      notes,
    };
  });
}

/** The median time between two readings of a series. */
function usualInterval(samples: readonly Sample[]): number {
  const last = new Map<string, number>();
  const intervals: number[] = [];
  for (const { time = 0, readings = [] } of samples) {
    for (const key of readings.map(seriesKey)) {
      const before = last.get(key) ?? time;
      if (time > before) intervals.push(time - before);
      last.set(key, time);
    }
  }
  return median(intervals) || Infinity;
}

function asItStands(reading: Reading): Reading {
  if (!reading.cumulative) return reading;
  const saturated = reading.saturated || stuckValues(reading.unit).includes(Number(reading.value));
  return { ...reading, cumulative: false, saturated };
}
