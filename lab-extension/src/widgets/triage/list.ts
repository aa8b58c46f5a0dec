import {
  describeIncident,
  formatNumber,
  seriesTitle,
  withUnit,
  type Board,
  type Incident,
  type OddOne,
} from "../../../../kernel-lib/src/browser";
import { button, element } from "../shared/dom";

const TITLES = {
  open: "Open",
  dismissed: "Dismissed",
  explained: "Explained",
  oddOnes: "Unlike their peers",
};

/** The incidents in groups, which stay folded or unfolded as their entries change. */
export class IncidentList {
  private readonly groups = (Object.keys(TITLES) as (keyof typeof TITLES)[]).map((name) => ({
    name,
    node: element("details", { className: `fl-incidents-${name}`, open: name === "open" }),
  }));
  readonly node = element(
    "div",
    { className: "fl-incidents" },
    ...this.groups.map(({ node }) => node),
  );
  private readonly buttons = new Map<string, HTMLElement>();

  constructor(
    private readonly onIncident: (incident: Incident) => void,
    private readonly onOddOne: (oddOne: OddOne) => void,
  ) {}

  show(board: Board): void {
    this.buttons.clear();
    const namesCluster = board.history.clusters.length > 1;
    for (const { name, node } of this.groups) {
      const items =
        name === "oddOnes"
          ? board.oddOnes.map((one) => button(describeOddOne(one), "", () => this.onOddOne(one)))
          : board[name].map((incident) => this.itemOf(incident, namesCluster));
      node.hidden = items.length === 0 && name !== "open";
      node.replaceChildren(element("summary", {}, `${TITLES[name]} (${items.length})`), ...items);
    }
  }

  mark(chosen: string | undefined): void {
    for (const [id, item] of this.buttons) item.ariaPressed = String(id === chosen);
  }

  private itemOf(incident: Incident, namesCluster: boolean): HTMLElement {
    const text = `${namesCluster ? `${incident.cluster}, ` : ""}${describeIncident(incident)}`;
    const item = button(text, incident.explainedBy ?? "", () => this.onIncident(incident));
    this.buttons.set(incident.id, item);
    return item;
  }
}

function describeOddOne(one: OddOne): string {
  const [level, peers] = [one.level, one.peerLevel].map((value) =>
    withUnit(formatNumber(value), one.unit),
  );
  return `${seriesTitle(one)}: ${one.metric} ${level}, against ${peers}`;
}
