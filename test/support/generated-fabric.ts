import { range } from "d3-array";
import { writeIbnetdiscover, type Cable } from "./fabric-text";

/**
 * A synthetic three-level fat tree at 4xHDR, as the tools would print it before and after some
 * faults. A leaf has its hosts (`cn00001 mlx5_0`, …) on its first ports, and then a cable to each
 * spine of its pod. Spine j of every pod has a cable to each core of group j. `planted` lists the
 * faults as `kind: one end to the other`, and needs four leaves, spines and hosts a leaf.
 */
export function generatedFabric({
  hosts = 256,
  hostsPerLeaf = 20,
  leavesPerPod = 25,
  spinesPerPod = 20,
  coresPerSpine = 15,
} = {}) {
  const leaves = Math.ceil(hosts / hostsPerLeaf);
  const pods = Math.ceil(leaves / leavesPerPod);
  const name = (role: string, index: number, digits = 4) =>
    role + String(index + 1).padStart(digits, "0");
  const spine = (pod: number, index: number) => name("spine", pod * spinesPerPod + index);
  const cable = (from, fromPort, to, toPort): Cable => ({
    from,
    fromPort: fromPort + 1,
    to,
    toPort: toPort + 1,
    rate: "4xHDR",
  });
  const hostCables = range(hosts).map((host) => {
    const leaf = name("leaf", Math.floor(host / hostsPerLeaf));
    return cable(leaf, host % hostsPerLeaf, `${name("cn", host, 5)} mlx5_0`, 0);
  });
  const uplinks = range(leaves).map((leaf) =>
    range(spinesPerPod).map((index) => {
      const above = spine(Math.floor(leaf / leavesPerPod), index);
      return cable(name("leaf", leaf), hostsPerLeaf + index, above, leaf % leavesPerPod);
    }),
  );
  const coreCables = range(pods > 1 ? pods : 0).flatMap((pod) =>
    range(spinesPerPod * coresPerSpine).map((core) => {
      const below = spine(pod, Math.floor(core / coresPerSpine));
      return cable(below, leavesPerPod + (core % coresPerSpine), name("core", core), pod);
    }),
  );
  const cables = [...hostCables, ...uplinks.flat(), ...coreCables];

  const [narrow, flapping] = [hostCables[1], hostCables[hostsPerLeaf + 2]];
  const [congested, gone, slow, erring] = range(4).map((at) =>
    uplinks[at % leaves].at(at % spinesPerPod),
  );
  const rates = new Map([
    [narrow, "1xHDR"],
    [slow, "4xEDR"],
  ]);
  const now = cables
    .filter((one) => one !== gone)
    .map((one) => ({ ...one, rate: rates.get(one) ?? one.rate }));
  const before = writeIbnetdiscover(cables, { time: "Mon Mar  2 08:00:00 2026" });
  const today = writeIbnetdiscover(now, { time: "Tue Mar  3 08:00:00 2026" });

  /** One host in ten has old errors, which do not grow. */
  const totals = (round: number) =>
    writeIbqueryerrors(today, [
      ...hostCables
        .filter((_, at) => at % 10 === 9)
        .map((one) => [one, "SymbolErrorCounter == 12"]),
      [erring, `SymbolErrorCounter == ${40 + 5000 * round}`],
      [flapping, `LinkDownedCounter == ${2 + 7 * round}`],
      [congested, `PortXmitWait == ${1000 + 900_000_000 * round}`],
    ]);
  const planted = Object.entries({
    missing: [gone],
    flapping: [flapping],
    errors: [erring],
    degraded: [narrow, slow],
    congested: [congested],
  }).flatMap(([kind, some]) =>
    some.map((one) => `${kind}: ${one.from}[${one.fromPort}] to ${one.to}[${one.toPort}]`),
  );
  return { before, today, earlier: totals(0), later: totals(1), planted };
}

/** Counts on the `from` ports of some cables, whose switches are described in `listing`. */
function writeIbqueryerrors(listing: string, counts) {
  const switches = listing.matchAll(/^Switch\t\d+ "S-0*(\w+)"\t\t# "(.*?)"/gm);
  const guids = new Map(Array.from(switches, ([, guid, name]) => [name, `0x${guid}`]));
  const lines = new Map<string, string[]>();
  for (const [{ from, fromPort }, count] of counts) {
    const own = lines.get(from) ?? [`Errors for ${guids.get(from)} "${from}"`];
    lines.set(from, [...own, `   GUID ${guids.get(from)} port ${fromPort}: [${count}]`]);
  }
  const [nodes, ports] = [/^(?:Switch|Ca)\t/gm, /^\[/gm].map((one) => listing.match(one).length);
  return `${[...lines.values()].flat().join("\n")}

## Summary: ${nodes} nodes checked, ${lines.size} bad nodes found
##          ${ports} ports checked, ${counts.length} ports have errors beyond threshold
## Thresholds: 
## Suppressed:
`;
}
