import type { Loads, Mapping } from "../traffic/traffic";
import type { Objective, SearchProgress } from "./options";
import { ROUNDING } from "./steps";

type Figures = Pick<Loads, "hopBytes" | "maxLinkLoad">;

/** The best mapping so far. Of two with the same busiest link, that has the fewer hop-bytes. */
export class Best {
  private cost: number;
  private hopBytes: number;
  private readonly startCost: number;

  constructor(
    public mapping: Mapping,
    figures: Figures,
    private readonly objective: Objective,
    private readonly allocation: Uint32Array,
  ) {
    this.cost = this.startCost = this.costOf(figures);
    this.hopBytes = figures.hopBytes;
  }

  mappingOf(places: Int32Array): Mapping {
    const nodeOf = new Uint32Array(places.length).map((_, rank) => this.allocation[places[rank]]);
    return { name: "optimised", nodeOf };
  }

  offer(places: Int32Array, figures: Figures): void {
    const cost = this.costOf(figures);
    const isLower = cost < this.cost * (1 - ROUNDING);
    const winsTie = cost <= this.cost && figures.hopBytes < this.hopBytes * (1 - ROUNDING);
    if (!isLower && !winsTie) return;
    this.mapping = this.mappingOf(places);
    this.cost = cost;
    this.hopBytes = figures.hopBytes;
  }

  progress(share: number): SearchProgress {
    const { mapping, cost, startCost } = this;
    return { share, cost, startCost, best: () => mapping };
  }

  private costOf({ hopBytes, maxLinkLoad }: Figures): number {
    return this.objective === "hop-bytes" ? hopBytes : maxLinkLoad;
  }
}
