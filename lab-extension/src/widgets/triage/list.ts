import {
  describeGroup,
  describeIncident,
  describeOddOnes,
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
  groups: "Groups",
  notes: "Left out",
};

/** The incidents in groups, which stay folded or unfolded as their entries change. */
export class IncidentList {
  private readonly groups = (Object.keys(TITLES) as (keyof typeof TITLES)[]).map((name) => ({
    name,
    node: element("details", {
      className: `fl-incidents-${name}`,
      open: name === "open" || name === "notes",
    }),
  }));
  readonly node = element(
    "div",
    { className: "fl-incidents" },
    ...this.groups.map(({ node }) => node),
  );
  private readonly buttons = new Map<string, HTMLElement>();

  constructor(
    private readonly onIncident: (incident: Incident) => void,
    private readonly onOddOne: (
      series: Pick<OddOne, "cluster" | "node" | "cpu" | "metric">,
    ) => void,
  ) {}

  /** `unwritten` has the ids of the incidents whose place here is in no file. */
  show(board: Board, unwritten: ReadonlySet<string> = new Set()): void {
    this.buttons.clear();
    for (const { name, node } of this.groups) {
      const items = this.itemsOf(board, name);
      node.hidden = items.length === 0 && name !== "open";
      node.replaceChildren(element("summary", {}, `${TITLES[name]} (${items.length})`), ...items);
    }
    for (const id of unwritten) this.buttons.get(id)?.prepend(element("b", {}, "Not written: "));
  }

  mark(chosen: string | undefined): void {
    for (const [id, item] of this.buttons) item.ariaPressed = String(id === chosen);
  }

  private itemsOf(board: Board, name: keyof typeof TITLES): HTMLElement[] {
    if (name === "notes") return board.notes.map((note) => element("div", {}, note));
    if (name === "oddOnes")
      return describeOddOnes(board.oddOnes).map(({ first, text }) =>
        button(text, "", () => this.onOddOne(first)),
      );
    if (name === "groups")
      return board.groups.map((group) =>
        button(`${group.cluster}, ${describeGroup(group)}`, "", () =>
          this.onOddOne({ ...group, node: group.nodes[0] }),
        ),
      );
    return board[name].map((incident) => this.itemOf(incident, board.history.clusters.length > 1));
  }

  private itemOf(incident: Incident, namesCluster: boolean): HTMLElement {
    const text = `${namesCluster ? `${incident.cluster}, ` : ""}${describeIncident(incident)}`;
    const title = [text, incident.explainedBy].filter(Boolean).join("\n");
    const item = button(text, title, () => this.onIncident(incident));
    item.ariaPressed = "false";
    this.buttons.set(incident.id, item);
    return item;
  }
}
