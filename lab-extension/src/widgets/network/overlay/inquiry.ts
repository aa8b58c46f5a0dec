import {
  jobLighter,
  jobNamed,
  messageOf,
  route,
  sharedLinks,
  type Focus,
  type JobLight,
  type ListedFinding,
  type ListedJob,
  type Marks,
  type Overlays,
  type Route,
  type Target,
} from "../../../../../kernel-lib/src/browser";
import type { NetworkSession } from "../session";

const describeRoute = ({ from, to, modelled }: Route): string =>
  `${modelled ? "A modelled" : "The real"} route from ${from} to ${to}.`;

/** The job, finding and route that the user has chosen. They outlast frames, layouts and themes. */
export class Inquiry {
  light: JobLight | undefined;
  route: Route | undefined;
  /** The host that was clicked first, while the route's other end is awaited. */
  origin: number | undefined;
  /** Why the last choice could not be followed; empty if it could. */
  refusal = "";
  private opened: { index: number; focus: Focus } | undefined;
  private routeFocus: Focus | undefined;
  private lighter: ((job: ListedJob) => JobLight) | undefined;

  constructor(
    private readonly session: NetworkSession,
    readonly overlays: Overlays,
  ) {
    const job = overlays.jobs.find(({ id }) => id === overlays.job);
    this.light = job && this.lightOn(job);
  }

  /** A finding stays open for as long as the picture is about it. */
  get picked(): Marks["picked"] {
    const { opened } = this;
    if (!opened || opened.focus !== this.session.state().focus) return undefined;
    return { index: opened.index, links: opened.focus.links };
  }

  get marks(): Marks {
    const { light, picked, route } = this;
    return { findings: this.overlays.list?.findings ?? [], light, picked, route };
  }

  /** What is lit or in focus, in sentences. */
  get account(): string {
    const { focus } = this.session.state();
    const { light, route } = this;
    const ofFocus = focus === this.routeFocus ? undefined : focus?.caption;
    const ofJob = light && `Job ${light.job.label}. ${light.description}`;
    return [focus ? ofFocus : ofJob, route && describeRoute(route)].filter(Boolean).join(" ");
  }

  /** Lights a job by its id or its hosts, or nothing for no text. */
  chooseJob(text: string): void {
    const { session, overlays } = this;
    this.attempt(() => {
      this.light = text ? this.lightOn(jobNamed(session.topology, overlays.jobs, text)) : undefined;
      if (session.state().focus) session.resetView();
      session.update({ selected: undefined });
      this.origin = undefined;
    });
  }

  /** Opens a finding and flies to it. */
  pick(index: number): void {
    const focus = this.focusOn(this.marks.findings[index], index);
    this.opened = { index, focus };
    this.route = this.origin = undefined;
    this.session.update({ selected: undefined, focus });
  }

  closeFinding(): void {
    if (this.picked) this.session.resetView();
  }

  trace(from: string, to: string, selected?: Target): void {
    const { session, overlays } = this;
    this.route = this.origin = undefined;
    this.attempt(() => {
      this.route = route(session.topology, from, to, { routes: overlays.routes });
      const links = this.route.cables.map(({ link }) => link);
      const caption = describeRoute(this.route);
      this.routeFocus = links.length > 0 ? { nodes: [], links, caption } : undefined;
      session.update({ selected, focus: this.routeFocus });
    });
  }

  closeRoute(): void {
    const { focus } = this.session.state();
    this.attempt(() => {
      this.route = this.origin = undefined;
      if (focus && focus === this.routeFocus) this.session.resetView();
    });
  }

  /** Two hosts in a row make a route, a third starts the next, and a click on nothing ends it. */
  click(target: Target | undefined): void {
    const { nodes } = this.session.topology;
    const { origin } = this;
    const isHost = target?.element === "nodes" && nodes[target.index].kind === "host";
    const machineOf = (node: number): string => nodes[node].host ?? nodes[node].id;
    if (isHost && origin !== undefined && machineOf(origin) !== machineOf(target.index)) {
      return this.trace(nodes[origin].id, nodes[target.index].id, target);
    }
    if (isHost || !target) this.closeRoute();
    this.origin = isHost ? target.index : undefined;
  }

  private focusOn({ nodes, link, job, subject }: ListedFinding, index: number): Focus {
    const { links, remark } =
      job === undefined ? { links: typeof link === "number" ? [link] : [] } : this.sharedWith(job);
    const sentences = [
      `${index + 1}: ${subject}.`,
      nodes.length === 0
        ? "It is not in the topology."
        : link === null && "What is dashed is gone.",
      links.length > 0 && remark,
    ];
    return { nodes, links, caption: sentences.filter(Boolean).join(" ") };
  }

  private sharedWith(neighbour: string): { links: number[]; remark?: string } {
    const { jobs, list } = this.overlays;
    const lights = [list?.job?.id, neighbour]
      .flatMap((id) => jobs.find((job) => job.id === id) ?? [])
      .map((job) => this.lightOn(job));
    if (lights.length < 2) return { links: [] };
    const use = lights.some(({ isModelled }) => isModelled) ? "may use, by the model" : "use";
    return {
      links: sharedLinks(this.session.topology, lights[0], lights[1]),
      remark: `Marked: its nodes, and the cables that both jobs ${use}.`,
    };
  }

  private lightOn(job: ListedJob): JobLight {
    return (this.lighter ??= jobLighter(this.session.topology, this.overlays.routes))(job);
  }

  private attempt(act: () => void): void {
    this.refusal = "";
    try {
      act();
    } catch (error) {
      this.refusal = messageOf(error);
    }
    this.session.update();
  }
}
