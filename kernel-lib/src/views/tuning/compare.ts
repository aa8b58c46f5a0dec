import type { Counter, Frame, Values } from "../../network/counters/frame";
import { counterOf, extentOf, scaleOf, type Element } from "../network/scale";
import { ELEMENTS, type Shown } from "../network/shading";

/** One of several frames, on scales that cover them all and so need only one legend. */
export function shownBeside(frame: Frame, frames: readonly Frame[], name: string): Shown {
  const counter = counterOf(frame, name);
  if (!counter) return {};
  const [nodes, links] = ELEMENTS.map((element) => {
    const scale = scaleOf(counter, element, { range: "fixed" }, frames);
    return scale && { ...scale, extent: { ...scale.extent, min: scale.low, max: scale.high } };
  });
  return { counter, nodes, links };
}

/** `after` less `before`, for the counters that both have. A gap in either is a gap. */
export function differenceFrame(before: Frame, after: Frame): Frame {
  const counters = after.counters.flatMap(({ name, unit, nodes, links }): Counter[] => {
    const earlier = counterOf(before, name);
    if (earlier?.unit !== unit) return [];
    const counter = {
      name,
      unit,
      nodes: subtract(nodes, earlier.nodes),
      links: links && earlier.links && subtract(links, earlier.links),
    };
    return [{ ...counter, limit: Math.max(...ELEMENTS.map((kind) => reachOf(counter, kind))) }];
  });
  return { counters, synthetic: before.synthetic === true || after.synthetic };
}

/** A node sums its links, so each of the two gets a range of its own around zero. */
export function shownDifference(frame: Frame, name: string): Shown {
  const counter = counterOf(frame, name);
  if (!counter) return {};
  const [nodes, links] = ELEMENTS.map((element) => {
    const scale = scaleOf({ ...counter, limit: reachOf(counter, element) }, element, {}, []);
    return scale && { ...scale, isDifference: true };
  });
  return { counter, nodes, links };
}

function subtract(from: Values, { values }: Values): Values {
  return { values: from.values.map((value, index) => value - values[index]) };
}

function reachOf(counter: Counter, element: Element): number {
  const { min, max } = extentOf(counter[element]?.values ?? new Float64Array(0));
  return Math.max(-min, max) || 0;
}
