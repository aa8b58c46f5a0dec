import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { FleetlensError } from "../../../kernel-lib/src/core/error";
import { fabricHealth } from "../../../kernel-lib/src/network/health/fabric-health";
import { describeRate } from "../../../kernel-lib/src/network/topology/rate";
import { edited, twoLevels, writeIbnetdiscover } from "../../support/fabric-text";
import { linkTexts, parse } from "../../support/topologies";
import { scanned, verdicts } from "../health/verdicts";

const tree = twoLevels({ leaves: 2, spines: 1, hosts: 2 });
const ACTIVE = "4X        53.125 Gbps Active/  LinkUp";

/** As iblinkinfo prints switches of 12 ports. `states` is by port, as in `leaf1[3]`. */
function listing(cables, { line = false, switchesOnly = false, states = {} } = {}) {
  const names = [...new Set(cables.flatMap(({ from, to }) => [from, to]))];
  const lidOf = (name) => 100 * name.charCodeAt(0) + Number(/\d+/.exec(name)[0]);
  const guidOf = (name) => `0x${String(lidOf(name)).padStart(16, "0")}`;
  const ends = cables.flatMap(({ from, fromPort, to, toPort }) => [
    [from, fromPort, to, toPort],
    [to, toPort, from, fromPort],
  ]);
  const section = (name) => {
    const isSwitch = !name.includes(" ");
    if (switchesOnly && !isSwitch) return [];
    const own = line ? `${guidOf(name)} "${name.padStart(30)}"` : isSwitch ? "" : guidOf(name);
    const ports = range(1, isSwitch ? 13 : 2).map((port) => {
      const [, , far, farPort] = ends.find((end) => end[0] === name && end[1] === port) ?? [];
      const state = states[`${name}[${port}]`] ?? (far ? ACTIVE : "   Down/ Polling");
      const peer = far
        ? `${line ? guidOf(far) : ""}  ${lidOf(far)}  ${farPort}[  ] "${far}" (Could be 12X)`
        : state.includes("Down")
          ? '[  ] "" ( )'
          : '"Port not available"';
      return `${own}   ${lidOf(name)}  ${port}[  ] ==( ${state})==>  ${peer}`;
    });
    const heading = isSwitch ? `Switch: ${guidOf(name)} ${name}:` : `CA: ${name}:`;
    return line ? ports : [heading, ...ports];
  };
  return `${names.flatMap(section).join("\n")}\n`;
}

const FORMS = [{}, { line: true }, { switchesOnly: true }, { line: true, switchesOnly: true }];

test.each(FORMS)("the form %j gives the cables and rates that ibnetdiscover does", (form) => {
  const [one, other] = [parse(`$ iblinkinfo\n${listing(tree, form)}`), scanned(tree)];
  expect([linkTexts(one), one.links.rates]).toEqual([linkTexts(other), other.links.rates]);
  expect(one.warnings).toEqual([]);
});

test.each([
  ["1X 2.5 Gbps", "1xSDR"],
  ["4X 5.0 Gbps", "4xDDR"],
  ["4X 10.0 Gbps", "4xQDR"],
  ["4X 10.0 Gbps (FDR10)", "4xFDR10"],
  ["4X 14.0625 Gbps", "4xFDR"],
  ["4X 25.78125 Gbps", "4xEDR"],
  ["undefined (16) undefined (4)", "2xHDR"],
  ["4X 106.25 Gbps", "4xNDR"],
  ["4X 212.5 Gbps", "4xXDR"],
])("%s is %s", (words, rate) => {
  const { links } = parse(listing(tree).replaceAll("4X        53.125 Gbps", words));
  expect(describeRate(links.rates[0])).toBe(rate);
});

describe("a port's state", () => {
  const wide = twoLevels({ leaves: 4, spines: 2, hosts: 2 });
  const healthOf = (cables, states) => fabricHealth(parse(listing(cables, { states })));

  test("says why a cable is missing", () => {
    const health = healthOf(edited(wide, [/leaf2\[3\]/, null]), { "leaf2[3]": "Down/Disabled" });
    expect(verdicts(health)).toEqual(["missing fault: leaf2[3] to spine1[2]"]);
    expect(health.findings[0].evidence).toContain("The port leaf2[3] is disabled.");
  });

  test.each([
    ["leaf2[3]", ACTIVE.replace("Active", "Initialize"), "fault: leaf2[3] to spine1[2]"],
    ["leaf2[9]", "Down/PortConfigurationTraining", "notice: leaf2[9] to an unknown node"],
    ["leaf2[9]", ACTIVE, "notice: leaf2[9] to an unknown node"],
  ])("%s at %s is a finding", (port, state, verdict) => {
    expect(verdicts(healthOf(wide, { [port]: state }))).toEqual([`missing ${verdict}`]);
  });

  test("adds no notices to the fault of a switch that has hung", () => {
    const states = { "spine1[2]": ACTIVE, "spine2[2]": ACTIVE };
    const hung = parse(listing(edited(wide, [/^leaf2/, null]), { states }));
    expect(fabricHealth(hung, { before: parse(listing(wide)) }).findings).toMatchObject([
      { evidence: expect.stringMatching(/leaf2 is gone.* did not answer\.$/) },
    ]);
  });

  test("is one fault for all if no link is active", () => {
    const { findings } = fabricHealth(parse(listing(wide).replaceAll("Active", "Initialize")));
    expect(findings).toMatchObject([{ evidence: expect.stringContaining("no subnet manager") }]);
  });
});

test.each([
  ["ibnetdiscover", writeIbnetdiscover(tree)],
  ...FORMS.map((form) => [`iblinkinfo ${JSON.stringify(form)}`, listing(tree.toReversed(), form)]),
])("%s that is cut at either end is refused, doubted, or has every cable", (_, text) => {
  const lines = text.split(/(?<=\n)/);
  const cuts = [
    ...range(1, text.length, 7).map((end) => text.slice(0, end)),
    ...range(1, lines.length).flatMap((at) => [
      lines.slice(0, at).join(""),
      lines.slice(at).join(""),
    ]),
  ];
  const misread = cuts.filter((cut) => {
    try {
      const { cables, notes } = fabricHealth(parse(cut));
      return cables < tree.length && !notes.some((note) => note.includes("cut short"));
    } catch (error) {
      return !(error instanceof FleetlensError);
    }
  });
  expect(misread).toEqual([]);
});
