import { fabricHealth } from "../../../kernel-lib/src/network/health/fabric-health";
import { describeCable } from "../../../kernel-lib/src/network/topology/cable-ends";
import { writeIbnetdiscover, type Cable } from "../../support/fabric-text";
import { parse } from "../../support/topologies";

export const scanned = (cables: Cable[], options?) => parse(writeIbnetdiscover(cables, options));

export const healthOf = (cables: Cable[], before?: Cable[]) =>
  fabricHealth(scanned(cables), { before: before && scanned(before) });

/** `degraded fault: leaf1[2] to cn2 mlx5_0[1]` for each finding. */
export const verdicts = ({ findings }) =>
  findings.map(({ kind, severity, ends }) => `${kind} ${severity}: ${describeCable(ends)}`);
