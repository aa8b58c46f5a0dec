import type { Topology } from "./topology";

/** A pair of links. Its ends are indices of nodes. */
export interface Cable {
  readonly from: number;
  readonly to: number;
  readonly fromPort: string;
  readonly toPort: string;
}

export function* cablesOf({ links }: Topology): Generator<Cable> {
  const portOf = (link: number): string => links.portNames[links.port[link]];
  for (const [link, reverse] of links.reverse.entries()) {
    if (reverse < link) continue;
    const [from, to] = [links.from[link], links.to[link]];
    yield { from, to, fromPort: portOf(link), toPort: portOf(reverse) };
  }
}
