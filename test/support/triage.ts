import { randomLcg, randomNormal } from "d3-random";
import { day } from "./small-fleet";

/** Synthetic: 8 nodes over 60 days. Nodes 3 and 4 stay hot from day 30; node 7 is hot on day 45. */
export function incidentRows() {
  const noise = randomNormal.source(randomLcg(7))(0, 0.5);
  return [1, 2, 3, 4, 5, 6, 7, 8].flatMap((node) =>
    Array.from({ length: 60 }, (_, index) => {
      const isHot = ((node === 3 || node === 4) && index >= 30) || (node === 7 && index === 45);
      return {
        cluster: "tiny",
        node,
        jobid: `job${index}`,
        time: new Date(day(index)).toISOString(),
        temperature: Number((60 + noise() + (isHot ? 15 : 0)).toFixed(2)),
      };
    }),
  );
}

export const CHANGELOG = "date,cluster,node,type,description\n2023-06-01,tiny,all,site,installed\n";
