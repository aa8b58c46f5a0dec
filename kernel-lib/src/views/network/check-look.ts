import * as v from "valibot";
import { isText, oneOf, rule, trueOrFalse, wholeFrom, type Rule } from "../../core/options";
import { finite, natural } from "../shared/validate";
import type { NetworkLook } from "./look";

const ends = v.optional(
  v.pipe(
    v.strictTuple([finite, finite]),
    v.check(([low, high]) => low <= high),
  ),
);

export const lookSchema: v.GenericSchema<unknown, NetworkLook> = v.object({
  counter: v.optional(v.string()),
  scale: v.optional(v.picklist(["linear", "log", "percentile"])),
  range: v.optional(
    v.union([v.picklist(["frame", "fixed"]), v.strictObject({ nodes: ends, links: ends })]),
  ),
  flat: v.optional(v.boolean()),
  frame: v.optional(natural),
});

/** With these a user's options are refused at once, rather than when the output is opened. */
export const LOOK_RULES: Readonly<Record<keyof NetworkLook, Rule>> = {
  counter: rule("a counter's name", isText),
  scale: oneOf(["linear", "log", "percentile"]),
  range: rule(
    '"frame", "fixed", or ends as in { nodes: [0, 100], links: [0, 20] }, the lower first',
    (range) => v.is(lookSchema, { range }),
  ),
  flat: trueOrFalse,
  frame: wholeFrom(0),
};
