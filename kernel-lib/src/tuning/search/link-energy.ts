import { groupBy, type Groups } from "../traffic/groups";
import type { Job, Loads } from "../traffic/traffic";
import type { Energy } from "./anneal";
import type { Objective } from "./options";
import { routeOf, type Route, type Tally } from "./routes";
import { NOBODY, type Seating } from "./seating";

/**
 * Congestion, as the sum of the links' loads to the sixth power. The busiest link alone would not
 * guide a search, since nearly every move leaves it as it is. For hop-bytes it is their plain sum.
 */
export class LinkEnergy implements Energy, Tally {
  work = 0;
  private readonly loads: Float64Array;
  private total = 0;
  private lastChange = 0;
  private readonly perLoad: number;
  private readonly route: Route;
  private readonly sent: Groups;
  private readonly received: Groups;
  /** What the move under study adds to each link, and the links that it touches. */
  private readonly added: Float64Array;
  private readonly isTouched: Uint8Array;
  private readonly touched: Int32Array;
  private touchedCount = 0;

  constructor(
    readonly seating: Seating,
    private readonly job: Job,
    { links, maxLinkLoad }: Loads,
    private readonly objective: Objective,
  ) {
    this.loads = links.slice();
    this.perLoad = 1 / maxLinkLoad;
    this.route = routeOf(job);
    this.sent = groupBy(job.traffic.source, job.traffic.ranks);
    this.received = groupBy(job.traffic.target, job.traffic.ranks);
    this.added = new Float64Array(links.length);
    this.isTouched = new Uint8Array(links.length);
    this.touched = new Int32Array(links.length);
    for (const load of links) this.total += this.strain(load);
  }

  /** In units of the mean energy of a rank, so that one schedule suits any traffic. */
  change(rank: number, other: number, place: number): number {
    const { loads, added, touched } = this;
    const { placeOf } = this.seating;
    while (this.touchedCount > 0) {
      const link = touched[--this.touchedCount];
      added[link] = this.isTouched[link] = 0;
    }
    const home = placeOf[rank];
    this.sendBoth(rank, other, -1);
    placeOf[rank] = place;
    if (other !== NOBODY) placeOf[other] = home;
    const isRouted = this.sendBoth(rank, other, 1);
    placeOf[rank] = home;
    if (other !== NOBODY) placeOf[other] = place;

    let change = 0;
    for (let index = 0; index < this.touchedCount; index++) {
      const load = loads[touched[index]];
      change += this.strain(load + added[touched[index]]) - this.strain(load);
    }
    this.lastChange = change;
    return isRouted ? (change * placeOf.length) / Math.max(this.total, Number.EPSILON) : Infinity;
  }

  accept(): void {
    this.total += this.lastChange;
    for (let index = 0; index < this.touchedCount; index++) {
      this.loads[this.touched[index]] += this.added[this.touched[index]];
    }
  }

  figures(): Pick<Loads, "hopBytes" | "maxLinkLoad"> {
    let [hopBytes, maxLinkLoad] = [0, 0];
    for (const load of this.loads) {
      hopBytes += load;
      if (load > maxLinkLoad) maxLinkLoad = load;
    }
    return { hopBytes, maxLinkLoad };
  }

  add(link: number, volume: number): void {
    if (this.isTouched[link] === 0) this.touched[this.touchedCount++] = link;
    this.isTouched[link] = 1;
    this.added[link] += volume;
    this.work += 3;
  }

  private strain(load: number): number {
    if (this.objective === "hop-bytes") return load * this.perLoad;
    const square = load * this.perLoad * load * this.perLoad;
    return square * square * square;
  }

  /** Adds or, with a sign of −1, takes away all that the move changes. */
  private sendBoth(rank: number, other: number, sign: number): boolean {
    const isRouted = this.sendRows(rank, NOBODY, sign);
    // Traffic to all is the same after a swap, which leaves every node as full as it was.
    return (
      (other === NOBODY ? this.sendToAll(rank, sign) : this.sendRows(other, rank, sign)) && isRouted
    );
  }

  private sendRows(rank: number, except: number, sign: number): boolean {
    const { source, target, volume } = this.job.traffic;
    let isRouted = true;
    for (let side = 0; side < 2; side++) {
      const { starts, members } = side === 0 ? this.sent : this.received;
      for (let index = starts[rank]; index < starts[rank + 1]; index++) {
        const row = members[index];
        if (source[row] === except || target[row] === except || volume[row] === 0) continue;
        isRouted &&= this.send(source[row], target[row], sign * volume[row]);
      }
    }
    return isRouted;
  }

  private sendToAll(rank: number, sign: number): boolean {
    const { ranks, toAll } = this.job.traffic;
    let isRouted = true;
    for (let other = 0; other < ranks && toAll > 0; other++) {
      isRouted &&= this.send(rank, other, sign * toAll) && this.send(other, rank, sign * toAll);
    }
    return isRouted;
  }

  private send(source: number, target: number, volume: number): boolean {
    const { allocation } = this.job;
    const { placeOf } = this.seating;
    this.work += 2;
    return this.route(allocation[placeOf[source]], allocation[placeOf[target]], volume, this);
  }
}
