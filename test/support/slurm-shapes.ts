import { parse } from "./topologies";

/** One small topology.conf of each kind. */
export const slurmShapes = {
  tree: parse(`SwitchName=s0 Nodes=dev[0-5]
SwitchName=s1 Nodes=dev[6-11]
SwitchName=s2 Nodes=dev[12-17]
SwitchName=top Switches=s[0-2]`),
  rings: parse("RingName=ring0 Nodes=cn[01-08]\nRingName=ring1 Nodes=cn[09-16]"),
  blocks: parse([1, 2, 3, 4].map((n) => `BlockName=block${n} Nodes=b${n}n[1-32]`).join("\n")),
};
