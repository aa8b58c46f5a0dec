import fc from "fast-check";
import { FleetlensError } from "../../kernel-lib/src/core/error";
import { drawStill, parsePayload } from "../../kernel-lib/src/views/registry";
import { pack, unpack } from "../../kernel-lib/src/views/shared/pack";
import { surface } from "./small-fleet";

/** Replaces the value that `route` leads to, unpacking and repacking data on the way. */
function mutate(value, route: number[], replacement: unknown) {
  if (route.length === 0 || typeof value !== "object" || value === null) return replacement;
  if ("deflated" in value && route[0] % 8) return pack(mutate(unpack(value), route, replacement));
  const copy = Array.isArray(value) ? [...value] : { ...value };
  const keys = Object.keys(copy);
  const key = keys[route[0] % keys.length];
  copy[key] = mutate(copy[key], route.slice(1), replacement);
  return copy;
}

/** How many mutated payloads were drawn. Any error but our own is thrown. */
export function drawMutations(payloads: unknown[], numRuns: number) {
  const replacements = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(0, -1, 1e15, 1e300));
  const route = fc.array(fc.nat(1000), { minLength: 1, maxLength: 5 });
  let drawn = 0;
  fc.assert(
    fc.property(fc.nat(payloads.length - 1), route, replacements, (index, steps, replacement) => {
      try {
        drawStill(parsePayload(mutate(payloads[index], steps, replacement)), surface);
        drawn++;
      } catch (error) {
        if (!(error instanceof FleetlensError)) throw error;
      }
    }),
    { seed: 1, numRuns },
  );
  return drawn;
}
