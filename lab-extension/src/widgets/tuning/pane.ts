import {
  emptyShades,
  focusOn,
  hideFiltered,
  Reel,
  shade,
  type Frame,
  type Shades,
  type Target,
  type Topology,
} from "../../../../kernel-lib/src/browser";
import type { Rig } from "../network/camera";
import { createScreen, type Screen } from "../network/screen";
import type { NetworkSession, NetworkState, Picture } from "../network/session";
import { element } from "../shared/dom";

/** One picture of a comparison. It has frames of its own, and shares all else with the others. */
export class Pane implements NetworkSession {
  readonly node: HTMLElement;
  readonly reel = new Reel([]);
  readonly screen: Screen;
  private readonly shades: Shades;
  private readonly caption = element("figcaption");

  constructor(
    readonly topology: Topology,
    rig: Rig,
    private readonly shared: Pick<NetworkSession, "state" | "update">,
  ) {
    this.shades = emptyShades(topology);
    this.screen = createScreen(this, this.shades, rig);
    this.node = element("figure", { className: "fl-pane" }, this.caption, this.screen.node);
  }

  /** Shows `frames[index]`, in a range that covers them all. */
  hold(caption: string, frames: readonly Frame[], index: number): void {
    this.caption.textContent = this.caption.title = caption;
    this.reel.reset(frames);
    this.reel.hold(index);
  }

  paint({ shown, layout, theme }: Omit<Picture, "shades">): Picture {
    const { topology, shades } = this;
    shade(shades, topology, shown, theme);
    hideFiltered(shades, topology, layout, shown, this.state().filters);
    const picture = { shown, shades, layout, theme };
    this.screen.load(picture);
    return picture;
  }

  state(): NetworkState {
    return this.shared.state();
  }

  update(change?: Partial<NetworkState>): void {
    this.shared.update(change);
  }

  visit(target: Target): void {
    this.update({ selected: target, focus: focusOn(this.topology, target) });
  }

  resetView(): void {
    this.screen.showAll();
  }
}
