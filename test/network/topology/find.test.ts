import { expect, test } from "vitest";
import { nodeFinder } from "../../../kernel-lib/src/network/topology/find";
import { topologyFromRows } from "../../../kernel-lib/src/network/topology/from-rows";

const find = nodeFinder(
  topologyFromRows({
    nodes: [
      { id: "0x0002c90300a1b2c3", name: "ash mlx5_0", host: "ash", device: "mlx5_0" },
      { id: "0x0002c90300a1b2c4", name: "ash mlx5_1", host: "ash", device: "mlx5_1" },
      { id: "elm-5", host: "elm", device: "HCA-5" },
      { id: "oak.east.example" },
      { id: "Fir" },
      { id: "fir" },
      { id: "10" },
      { id: "yew-5", host: "yew", device: "HCA-5" },
      { id: "yew-12", host: "yew", device: "HCA-12" },
    ],
    links: [],
  }),
);

test.each<[string, string | undefined, number[]]>([
  ["0002C90300A1B2C3", undefined, [0]],
  ["0x2c90300a1b2c3", undefined, [0]],
  ["H-0002c90300a1b2c4", undefined, [1]],
  ["0002:c903:00a1:b2c4", undefined, [1]],
  ["ash", undefined, [0, 1]],
  ["ASH.example.org:9100", "mlx5_1", [1]],
  ["ash", "mlx5_2", []],
  ["elm", "mlx5_4", [2]],
  ["yew", "mlx5_4", []],
  ["oak:9100", "eth0", [3]],
  ["oak.west.example", undefined, []],
  ["fir", undefined, [5]],
  ["FIR", undefined, [4, 5]],
  ["10.0.0.1:9100", undefined, []],
])("%s with the device %s is %j", (name, device, nodes) => {
  expect(find(name, device)).toEqual(nodes);
});
