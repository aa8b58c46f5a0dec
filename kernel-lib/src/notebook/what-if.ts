import { inspect } from "node:util";
import * as v from "valibot";
import { checkArgument } from "../core/arguments";
import { countOf } from "../core/format";
import type { KernelHost } from "../kernel/host";
import { aTopology, type Topology } from "../network/topology/topology";
import type { Traffic } from "../tuning/traffic/traffic";
import { startStudy, type WhatIfOptions } from "../tuning/trials/start-study";
import type { Study } from "../tuning/trials/study";
import { whatIfTrials, type WhatIfTrial } from "../tuning/trials/what-if-trials";
import { packTopology } from "../views/network/topology-codec";
import { natural, packedSchema } from "../views/shared/validate";
import {
  ADD_METHOD,
  packJob,
  packTrial,
  TRIALS_METHOD,
  TRIALS_NOTICE,
  unpackTrial,
} from "../views/tuning/study-codec";
import { Endpoint } from "./endpoint";
import { SavedOutput } from "./saved-output";
import { requireKernel } from "./show";

export interface WhatIf {
  /** Every trial so far, those made in the panel among them, in the order of its table. */
  trials(): WhatIfTrial[];
}

/**
 * Shows a job's modelled link loads, with controls to try other traffic, mappings and routing.
 *
 * @example
 * const panel = await whatIf(torus([8, 8, 8]), pattern("halo", { grid: [32, 16] }));
 */
export async function whatIf(
  topology: Topology,
  traffic?: Traffic,
  options: WhatIfOptions = {},
): Promise<WhatIf> {
  checkArgument("whatIf", topology, aTopology);
  const host = requireKernel("whatIf");
  const study = startStudy(topology, traffic, options);
  await showStudy(host, study, options.title);
  const handle: WhatIf = { trials: () => whatIfTrials(study) };
  // A cell that ends in `await whatIf(…)` prints the handle.
  const describe = (): string => `WhatIf (${countOf(study.trials.length, "trial")})`;
  return Object.defineProperty(handle, inspect.custom, { value: describe });
}

async function showStudy(host: KernelHost, study: Study, title?: string): Promise<void> {
  const fixed = { topology: packTopology(study.plan.topology), job: packJob(study.plan), title };
  const trials = study.trials.map(packTrial);
  const endpoint = new Endpoint(host);
  const output = new SavedOutput(endpoint, (address) => ({
    kind: "tuning",
    ...fixed,
    trials: [...trials],
    endpoint: address,
  }));
  endpoint.serve(TRIALS_METHOD, v.object({ from: natural }), ({ from }) => ({
    value: trials.slice(from),
  }));
  endpoint.serve(ADD_METHOD, packedSchema, (packed) => {
    // `run` takes only the setup from the page, and computes the figures itself.
    const index = study.run(unpackTrial(study.plan, packed));
    if (index === trials.length) {
      trials.push(packTrial(study.trials[index]));
      endpoint.notify(TRIALS_NOTICE, null);
      output.invalidate();
      void output.flush();
    }
    return { value: null };
  });
  try {
    await output.show(host);
  } catch (error) {
    endpoint.close("It could not be shown.");
    throw error;
  }
}
