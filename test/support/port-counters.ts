import { readPortFile } from "../../kernel-lib/src/network/counters/port-files";
import { topologyFromBytes } from "../../kernel-lib/src/network/topology/parse";

const guid = (digits: string) => digits.padStart(16, "0");
const host = (n: number) =>
  `Ca 2 "H-${guid(`${n}0`)}" # "cn${n} mlx5_0"
[1](${n}1) "S-${guid("a")}"[${n}] # lid 1${n} lmc 0 "leaf" lid 1 4xEDR`;

/**
 * The switch 0xa (leaf, LID 1) has cn1 and cn2 on its ports 1 and 2, and on port 3 the switch 0xb
 * (spine, LID 2). The adapter of cn1 is 0x10, and its port 0x11 with LID 11.
 */
export const TINY_SCAN = `Switch 8 "S-${guid("a")}" # "leaf" base port 0 lid 1 lmc 0
[1] "H-${guid("10")}"[1](11) # "cn1 mlx5_0" lid 11 4xEDR
[2] "H-${guid("20")}"[1](21) # "cn2 mlx5_0" lid 12 4xEDR
[3] "S-${guid("b")}"[1] # "spine" lid 2 4xEDR

Switch 8 "S-${guid("b")}" # "spine" base port 0 lid 2 lmc 0
[1] "S-${guid("a")}"[3] # "leaf" lid 1 4xEDR

${host(1)}

${host(2)}
`;
export const tinyFabric = topologyFromBytes({ name: "tiny", bytes: Buffer.from(TINY_SCAN) });

type Totals = Record<string, number | string>;

/** A run of ibqueryerrors with ports such as `{ "0xa 3": { SymbolErrorCounter: 5 } }`. */
export function ibqueryerrors(
  ports: Record<string, Totals> = {},
  { nodes = 4, thresholds = "", suppressed = "", failures = 0 } = {},
) {
  const lines = Object.entries(ports).flatMap(([address, totals]) => {
    const [node, port] = address.split(" ");
    const fields = Object.entries(totals).map(([field, total]) => `[${field} == ${total}]`);
    return [`Errors for ${node} ""`, `   GUID ${node} port ${port}: ${fields.join(" ")}`];
  });
  return [
    ...lines,
    "",
    `## Summary: ${nodes} nodes checked, 0 bad nodes found`,
    `##          18 ports checked, ${lines.length / 2} ports have errors beyond threshold`,
    `## Thresholds: ${thresholds}`,
    ...(failures ? [`##          ${failures} PMA query failures`] : []),
    `## Suppressed: ${suppressed}`,
    "",
  ].join("\n");
}

export function perfquery(lid: number, port: number, totals: Totals, kind = "Port") {
  const fields = Object.entries(totals).map(([field, total]) => `${field}:.....${total}\n`);
  return `# ${kind} counters: Lid ${lid} port ${port} (CapMask: 0x1300)\n${fields.join("")}`;
}

/** With the line of `date -Is`, so many seconds into 1 March 2024. */
export const at = (seconds: number, output: string) =>
  `${new Date(Date.UTC(2024, 2, 1) + seconds * 1000).toISOString()}\n${output}`;

/** Each text is a file: 1.txt, 2.txt, … */
export const readingsOf = (...texts: string[]) =>
  texts.flatMap((text, index) => readPortFile({ name: `${index + 1}.txt`, text }, {}));
