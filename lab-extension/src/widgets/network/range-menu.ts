import type { ColourRange } from "../../../../kernel-lib/src/browser";
import { select, setChoices, type Choice } from "../shared/dom";
import type { NetworkSession, Panel } from "./session";

/** Where the colours' ends come from. A share also has its whole range, which is its default. */
export function createRangeMenu(session: NetworkSession): Panel {
  const given = session.state().look.range;
  const ranges: Record<string, ColourRange | undefined> = {
    whole: undefined,
    frame: "frame",
    fixed: "fixed",
    given,
  };
  const node = select<string>([], "", (choice) =>
    session.update({ look: { ...session.state().look, range: ranges[choice] } }),
  );
  node.title = "A fixed range covers all the frames, so that they can be compared";

  let listed: string | undefined;
  return {
    node,
    refresh({ shown: { counter } }) {
      const { range, scale = "linear" } = session.state().look;
      const ends = scale === "linear" ? counter?.wholeRange : undefined;
      const whole = ends && counter ? `${ends.join("–")}${counter.unit}` : "";
      if (whole === listed) return;
      listed = whole;
      const choices: Choice[] = [
        ["frame", "Per frame"],
        ["fixed", "Fixed"],
      ];
      if (whole) choices.unshift(["whole", whole]);
      if (typeof given === "object") choices.push(["given", "As given"]);
      const chosen = typeof range === "object" ? "given" : range;
      setChoices(node, choices, chosen ?? choices[0][0]);
    },
  };
}
