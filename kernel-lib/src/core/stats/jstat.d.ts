// jstat ships no types. These are the parts in use.
declare module "jstat" {
  const jStat: {
    /** The continued fraction of the incomplete beta function. */
    betacf(x: number, a: number, b: number): number;
    betaln(a: number, b: number): number;
    normal: {
      cdf(x: number, mean: number, sd: number): number;
      inv(p: number, mean: number, sd: number): number;
    };
  };
  export = jStat;
}
