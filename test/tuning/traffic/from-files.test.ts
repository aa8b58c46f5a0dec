import fc from "fast-check";
import { expect, test } from "vitest";
import { addTrafficFile } from "../../../kernel-lib/src/tuning/traffic/from-files";
import { Matrix } from "../../../kernel-lib/src/tuning/traffic/matrix";
import { mutationsOf, unlessRefused } from "../../support/mutations";
import { rowsOf } from "../../support/traffic";

test.each([
  [
    "Open MPI profile",
    "# POINT TO POINT\nE\t0\t1\t1000 bytes\t1 msgs sent\t0,1\n# OSC\nR\t0\t2\t30 bytes\t1 msgs sent\n" +
      "# COLLECTIVES\nC\t0\t1\t5 bytes\t1 msgs sent\nD\tMPI_COMM_WORLD\tprocs: 0,1,2\n",
  ],
  ["square matrix", ",0,1\n0,0,5\n1,7,0\n"],
  ["table of pairs", "source,target,bytes\n0,1,4\n2,0,7\n"],
])("a damaged %s is sound or refused", (_, sample) => {
  const pieces = [..."\t\n ,#-.09eEI", "99999999999", "bytes", "NaN"];
  let accepted = 0;
  const property = fc.property(mutationsOf([sample], pieces), (text) => {
    const traffic = unlessRefused(() => {
      const matrix = new Matrix("m");
      addTrafficFile(matrix, { name: "m", bytes: Buffer.from(text) }, {});
      return matrix.finish();
    });
    if (!traffic) return;
    accepted++;
    for (const [source, target, volume] of rowsOf(traffic)) {
      expect(Math.max(source, target)).toBeLessThan(traffic.ranks);
      expect(volume >= 0 && volume < Infinity).toBe(true);
    }
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
  expect(accepted).toBeGreaterThan(50);
});

const pairsIn = (text: string) => {
  const matrix = new Matrix("m");
  addTrafficFile(matrix, { name: "m", bytes: Buffer.from(text) }, {});
  return rowsOf(matrix.finish());
};

test.each([
  ["bars", "0|5\n7|0\n"],
  ["a bar after each cell, under a title", "Report||\n0|5|\n7|0|\n"],
  ["labels with a point", ",0.0,1.0\n0.0,0.0,5.0\n1.0,7.0,0.0\n"],
  ["labels with an exponent", ";0,00E+00;1,00E+00\n0,00E+00;0;5\n1,00E+00;7;0\n"],
])("a square matrix may have %s", (_, text) => {
  expect(pairsIn(text)).toEqual([
    [0, 1, 5],
    [1, 0, 7],
  ]);
});

test.each([",1,2\n1,0,5\n2,7,0\n", ",,1,2\n0,0,5,0\n1,7,0,0\n2,0,0,0\n"])(
  "labels that are not the ranks are not taken for volumes: %j",
  (text) => {
    expect(() => pairsIn(text)).toThrow(/line 1.*look like labels/);
  },
);
