import { splitNumber } from "../../core/names";
import { median } from "../../core/stats/quantile";
import type { News } from "./episode";
import type { Track } from "./track";

/** The nodes of a usual chassis. */
export const CHASSIS = 4;
/** The chance that a healthy run is as far out as each of a companion's must be. */
const CHANCE = 0.02;

/** Nodes are numbered as they are racked. */
export function mayShareChassis(node: string, other: string): boolean {
  const [[stem, number], [otherStem, otherNumber]] = [node, other].map(splitNumber);
  return stem === otherStem && Math.abs(number - otherNumber) < CHASSIS;
}

/**
 * A power supply or a fan serves several nodes. So when the track at this place has just left its
 * level, a neighbour that was off in the very same rounds needs less evidence of its own.
 */
export function openCompanions(measured: readonly Track[], place: number, news: News): void {
  const leader = measured[place];
  const { unsettled, trace } = leader;
  if (!unsettled) return;
  const { onset, shift } = unsettled.episode;
  const { kind } = unsettled.departure;
  const { side, size } = shift;
  const badRounds = new Set<number>();
  for (let age = 0; age < trace.runsSince(onset); age++)
    if (side * (trace.at(age) - trace.level) > size / 2) badRounds.add(trace.roundAt(age));

  for (const track of measured.slice(Math.max(0, place - CHASSIS + 1), place + CHASSIS)) {
    if (track.recoveries.length > 0 || !mayShareChassis(leader.series.node, track.series.node))
      continue;
    const own = track.trace;
    const ages = [...own.latest(own.runsSince(onset)).keys()].filter((age) =>
      badRounds.has(own.roundAt(age)),
    );
    const distances = ages.map((age) => side * (own.at(age) - own.level));
    const bar = Math.max(size / 2, track.setting.crowd.barsOf(track).reach(CHANCE, side));
    const isAlike = ages.length > 1 && distances.every((distance) => distance > bar);
    if (!isAlike || median(distances) < track.least) continue;
    const departure = {
      kind,
      side,
      size: median(distances),
      age: ages[ages.length - 1],
      bad: ages.length,
    };
    track.open(
      departure,
      { level: own.level, evidence: `was off in the same ${ages.length} runs as a neighbour` },
      news,
    );
  }
}
