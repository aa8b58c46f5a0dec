import type { Reading } from "./source";

/** How the values of a node's parts, such as its GPUs, make the node's. */
export const COMBINATIONS = ["sum", "max", "min", "mean"] as const;

export type Combination = (typeof COMBINATIONS)[number];

/** The first that fits counts, so `power_percent` is a mean. */
const GAUGES: readonly (readonly [RegExp, Combination])[] = [
  [/ (?:[a-z]*temps?|temperature|celsius|fahrenheit|kelvin) |°/, "max"],
  [/ (?:util|utili[sz]ation|occupancy|percent|percentage|pct|ratio) |%| prof .* active /, "mean"],
  [/ (?:busy|duty cycle|activity|[cg]pu (?:use|usage|load)) /, "mean"],
  [/ (?:pstate|xid|(?:throttle|event) reasons) /, "max"],
  [/ (?:clocks?|freq|frequency|hertz|[kmg]?hz|rpm|fan speed|volts|voltage) /, "mean"],
  [/ link (?:width|gen) /, "mean"],
  [/ (?:power|watts?|[mk]?w) /, "sum"],
];

/** How a gauge of the hardware combines, by the words of its names and its unit. Undefined for others. */
export function gaugeCombination(...names: (string | undefined)[]): Combination | undefined {
  const words = ` ${names.join(" ")} `
    .replace(/([a-z]{2})([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z°%]+/g, " ");
  return GAUGES.find(([pattern]) => pattern.test(words))?.[1];
}

export function combinationOf({
  combine,
  cumulative,
  counter,
  unit,
}: Reading): Combination | undefined {
  return combine ?? (cumulative ? undefined : gaugeCombination(counter, unit));
}

const FABRIC_INTERFACE = /^(?:mlx|hca|hfi|qib|ib|cxi|hsn)/i;
const COMPONENT =
  /^(?:(?:nvidia|gpu|card|renderd|accel|hl|cpu|psu|nvme|md|dm|loop|sr)[-_:]?\d|gpu-|(?:sd|vd|xvd)[a-z]+\d*$|\/dev\/|tmpfs$)/i;

/**
 * Exporters also call GPUs and disks `device`, and those have no cable. A gauge's device is taken for
 * such a part unless it is named like a network interface.
 */
export function isComponent(device: string, isOfGauge: boolean): boolean {
  return isOfGauge ? !FABRIC_INTERFACE.test(device) && !isEthernet(device) : COMPONENT.test(device);
}

export const isEthernet = (device: string): boolean => /^(?:eth|en[opsx]|em\d|bond)/i.test(device);
