import { times } from "../../network/layout/folded-grid";
import type { Label, Layout } from "../../network/layout/layout";
import { nodeLabels } from "../../network/layout/node-labels";
import { shortNames } from "../../network/layout/short-names";
import type { Topology } from "../../network/topology/topology";
import { nodesIn, type Focus } from "./focus";

/** No picture has room for more. */
const MOST_NAMED = 300;
const REACH = 6;
/** A name stands past the tip of a stub, at this many times its length. */
const PAST_TIP = 1.6;

/** The names in a focus. The stubs of a torus stay stubs, so each says where it leads. */
export function focusLabels(topology: Topology, layout: Layout, focus: Focus): Label[] {
  const { links, grid } = topology;
  const isSubject = new Set(focus.nodes);
  const names = nodeLabels(topology, nodesIn(topology, focus).slice(0, MOST_NAMED)).map(
    (label) => ({ ...label, reach: REACH, isStrong: isSubject.has(label.nodes[0]) }),
  );
  const stubs = grid ? focus.links.filter((link) => layout.isStub[link]) : [];
  const leads = stubs.slice(0, MOST_NAMED).map((link): Label => {
    const [x, y, z] = layout.bends.subarray(3 * link, 3 * link + 3);
    const offset = times([x, y, z], PAST_TIP);
    return { text: `to ${shortNames(topology)[links.to[link]]}`, node: links.from[link], offset };
  });
  return [...leads, ...names];
}
