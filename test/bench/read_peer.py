"""Reads a log and tests one metric with Polars: the peer of read.ts.

It reads only the columns that it needs, on every core. It validates nothing, and works out
verdicts only, not scores.
"""

import json
import sys

import numpy as np
import polars as pl
from scipy import special  # Much quicker to import than scipy.stats.

CONFIDENCE, MIN_HISTORY, SD_FLOOR = 0.9999, 10, 1e-4
KEY = ["cluster", "node", "cpu"]

file, metric = sys.argv[1:]
value, n, mean = pl.col(metric), pl.col("n"), pl.col("mean")
frame = (
    pl.scan_csv(file)
    .select(*KEY, "start_time", metric)
    .drop_nulls(metric)
    .sort("start_time", maintain_order=True)
    .with_columns(
        n=pl.int_range(pl.len()).over(KEY),
        total=value.cum_sum().over(KEY) - value,
        squares=(value**2).cum_sum().over(KEY) - value**2,
    )
    .filter(n >= MIN_HISTORY)
    .with_columns(mean=pl.col("total") / n)
    .select(n, mean, value, sd=((pl.col("squares") - n * mean**2) / (n - 1)).sqrt())
    .collect()
)
reach_by_size = pl.Series(np.sqrt(special.fdtri(1, np.arange(frame["n"].max() + 1) - 1, CONFIDENCE)))
spread = pl.max_horizontal("sd", SD_FLOOR * mean.abs()) * ((n + 1) / n).sqrt()
abnormal = frame.select(((value - mean).abs() > spread * pl.lit(reach_by_size).gather(n)).sum()).item()

print(json.dumps({"name": f"Polars {pl.__version__}", "scored": len(frame), "abnormal": abnormal}))
