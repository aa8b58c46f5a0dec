import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fabricHealth, readPortCounters, readTopology } from "../../../kernel-lib/src";
import { topologyFromBytes } from "../../../kernel-lib/src/network/topology/parse";
import { hasShared, shared } from "../../support/shared";
import { linkTexts } from "../../support/topologies";
import { verdicts } from "./verdicts";

const sick = (name: string) => shared("data/sick-fabric", name);

describe.skipIf(!hasShared)("the sick fabric", () => {
  test.each([
    ["today.ibnetdiscover", undefined],
    ["today.ibnetdiscover", "healthy.ibnetdiscover"],
    ["today.iblinkinfo", undefined],
    ["today.iblinkinfo", "healthy.ibnetdiscover"],
    ["today.ibnetdiscover", "today.iblinkinfo"],
  ])("%s after %s has exactly its six findings", async (today, earlier) => {
    const health = fabricHealth(await readTopology(sick(today)), {
      before: earlier && (await readTopology(sick(earlier))),
      counters: await readPortCounters(["earlier.ibqueryerrors", "later.ibqueryerrors"].map(sick)),
    });
    expect(verdicts(health)).toEqual([
      "missing fault: leaf02[12] to spine4[2]",
      "flapping fault: leaf07[3] to cn051 mlx5_0[1]",
      "errors fault: spine1[5] to leaf05[9]",
      "degraded fault: leaf03[5] to cn021 mlx5_0[1]",
      "degraded fault: leaf06[10] to spine2[6]",
      "congested notice: leaf01[9] to spine1[1]",
    ]);
  });

  test("had no finding while it was healthy", async () => {
    const { findings, checked } = fabricHealth(await readTopology(sick("healthy.ibnetdiscover")));
    expect([findings, checked]).toEqual([[], { degraded: 96, missing: 96 }]);
  });

  test("is the same by either tool", async () => {
    const [one, other] = await Promise.all(
      ["today.ibnetdiscover", "today.iblinkinfo"].map((name) => readTopology(sick(name))),
    );
    expect([linkTexts(other), other.links.rates]).toEqual([linkTexts(one), one.links.rates]);
    const withoutId = (node) => ({ ...node, id: undefined });
    expect(other.nodes.map(withoutId)).toEqual(one.nodes.map(withoutId));
  });
});

test.skipIf(!hasShared)(
  "a real fabric with many gaps in its pattern has only notices",
  async () => {
    const { findings, checked } = fabricHealth(
      await readTopology(shared("data/infiniband/ndr-fabric.ibnetdiscover")),
    );
    expect(checked.degraded).toBe(1114);
    expect(new Set(findings.map(({ kind, severity }) => `${kind} ${severity}`))).toEqual(
      new Set(["missing notice"]),
    );
    expect(verdicts({ findings })).toContain(
      "missing notice: A09-P1-IBLEAF-01-01[40] to A10-P1-IBSPINE-04[2]",
    );
  },
);

test.skipIf(!hasShared).each(["today.ibnetdiscover", "today.iblinkinfo"])(
  "%s is the same from a terminal's log or a ticket",
  (name) => {
    const text = readFileSync(sick(name), "utf8");
    const logged = `${text}\x1b[01;32mroot@sm1\x1b[00m:~# `;
    const [clean, ...pasted] = [text, logged, text.replaceAll("  ", " \u00a0")].map((one) =>
      linkTexts(topologyFromBytes({ name, bytes: Buffer.from(one) })),
    );
    expect(pasted).toEqual([clean, clean]);
  },
);
