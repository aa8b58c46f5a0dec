import { testBed } from "./test-bed.mjs";

/** What test/support/ibsim.ts needs to simulate an InfiniBand fabric. */
export const { obstacle: ibsimObstacle, provide: provideIbsim } = testBed("ibsim", {
  namespaces: "--net --pid",
  packages: {
    "ibsim-utils": "ibsim-run",
    opensm: "opensm",
    "infiniband-diags": "ibnetdiscover",
  },
});
