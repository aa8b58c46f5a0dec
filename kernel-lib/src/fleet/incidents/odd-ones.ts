import { group } from "d3-array";
import { median } from "../../core/stats/quantile";
import { robustSd } from "../account/noise";
import type { Fit } from "./fit";
import type { OddOne } from "./incident";
import { FEWEST_PEERS, ODD_SIZE } from "./thresholds";
import { valuesAt } from "./timetable";

/** A CPU is "always" odd when each of this many parts of its history is. */
const PERIODS = 4;

/**
 * CPUs whose robust z-score stays large among those in the same socket of the other nodes. Only
 * those are cooled alike.
 */
export function findOddOnes({ nodes, metrics, noise }: Fit): OddOne[] {
  const cpus = nodes.flatMap((fit) => fit.visits.series.map((_, cpu) => ({ fit, cpu })));
  const sockets = group(cpus, ({ fit, cpu }) => fit.visits.series[cpu].cpu);
  return [...sockets.values()].flatMap((peers) =>
    metrics.flatMap(({ name, unit, values: column }, metric) => {
      const alone = peers.map(({ fit, cpu }) => fit.channels[cpu * metrics.length + metric].values);
      const levels = Float64Array.from(alone, median);
      if (levels.filter(Number.isFinite).length < FEWEST_PEERS) return [];
      const centre = median(levels);
      const spread = Math.max(robustSd(levels.map((level) => level - centre)), noise[metric]);
      return peers.flatMap(({ fit, cpu }, peer): OddOne[] => {
        const sigmas = (levels[peer] - centre) / spread;
        if (!(Math.abs(sigmas) >= ODD_SIZE) || !staysAway(alone[peer], centre, levels[peer]))
          return [];
        const { cluster, node, cpu: socket } = fit.visits.series[cpu];
        const level = median(valuesAt(fit.visits.rows[cpu], column));
        const peerLevel = level - (levels[peer] - centre);
        return [{ cluster, node, cpu: socket, metric: name, unit, level, peerLevel, sigmas }];
      });
    }),
  );
}

function staysAway(values: Float64Array, centre: number, level: number): boolean {
  const size = Math.ceil(values.length / PERIODS);
  return Array.from({ length: PERIODS }, (_, period) =>
    values.subarray(period * size, (period + 1) * size),
  ).every((part) => !((median(part) - centre) / (level - centre) < 0.5));
}
