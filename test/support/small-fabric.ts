import { writeFileSync } from "node:fs";
import { range } from "d3-array";
import { writeIbnetdiscover, type Cable } from "./fabric-text";

/**
 * Synthetic: four leaves at 4xEDR, each with four hosts (`cn1 mlx5_0`, …) on ports 1 to 4 and then
 * `parallel` cables to each of three spines. `changes` has, by a leaf's port such as `leaf2[5]`, what
 * is different about its cable, or null if that is gone.
 */
export function smallCabling(changes = {}, parallel = 1): Cable[] {
  return range(4).flatMap((leaf) => {
    const hosts = range(4).map((at) => [`cn${4 * leaf + at + 1} mlx5_0`, 1]);
    const spines = range(3 * parallel).map((at) => [
      `spine${Math.floor(at / parallel) + 1}`,
      leaf * parallel + (at % parallel) + 1,
    ]);
    return [...hosts, ...spines].flatMap(([to, toPort], at) => {
      const cable = { from: `leaf${leaf + 1}`, fromPort: at + 1, to, toPort, rate: "4xEDR" };
      const change = changes[`${cable.from}[${cable.fromPort}]`];
      return change === null ? [] : { ...cable, ...change };
    });
  });
}

/** What ibqueryerrors prints for a listing's fabric, from `{ "leaf1[5]": "SymbolErrorCounter == 9" }`. */
export function errorTotals(listing: string, counts = {}) {
  const lines = Object.entries(counts).map(([end, count]) => {
    const [name, port] = end.split(/[[\]]/);
    const [, guid] = new RegExp(`"S-(\\w+)"\\t\\t# "${name}" enhanced`).exec(listing);
    return `Errors for 0x${guid} "${name}"\n   GUID 0x${guid} port ${port}: [${count}]\n`;
  });
  const [nodes, ports] = [/^(?:Switch|Ca)\t/gm, /^\[/gm].map((one) => listing.match(one).length);
  return `${lines.join("")}
## Summary: ${nodes} nodes checked, ${lines.length} bad nodes found
##          ${ports} ports checked, ${lines.length} ports have errors beyond threshold
## Thresholds:
## Suppressed:
`;
}

export const smallListing = (changes = {}, { parallel = 1, ...options } = {}) =>
  writeIbnetdiscover(smallCabling(changes, parallel), options);

/** Gives the path. */
export function saved(file: string, text: string) {
  writeFileSync(file, text);
  return file;
}
