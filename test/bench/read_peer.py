"""Reads a log and tests one metric with pandas and SciPy: the peer of read.ts.

It parses every column, as `check` does to find bad cells, but validates nothing and works out
verdicts only, not scores.
"""

import json
import sys

import numpy as np
import pandas as pd
import scipy
from scipy import special  # Much quicker to import than scipy.stats.

CONFIDENCE, MIN_HISTORY, SD_FLOOR = 0.9999, 10, 1e-4
KEY = ["cluster", "node", "cpu"]

file, metric = sys.argv[1:]
frame = pd.read_csv(file, dtype={"cluster": "category"})[[*KEY, "start_time", metric]]
frame = frame.dropna(subset=[metric]).sort_values("start_time", kind="stable")
value = frame[metric]
frame["square"] = value**2
groups = frame.groupby(KEY, sort=False, observed=True)
earlier = groups[[metric, "square"]].cumsum() - frame[[metric, "square"]]
size = groups.cumcount()
n = size.where(size >= MIN_HISTORY)
mean = earlier[metric] / n
sd = np.sqrt((earlier["square"] - n * mean**2) / (n - 1))
spread = np.maximum(sd, SD_FLOOR * mean.abs()) * np.sqrt((n + 1) / n)
reach_by_size = np.sqrt(special.fdtri(1, np.arange(size.max() + 1) - 1, CONFIDENCE))
abnormal = (value - mean).abs() > spread * reach_by_size[size]

name = f"pandas {pd.__version__}, SciPy {scipy.__version__}"
print(json.dumps({"name": name, "scored": int(n.count()), "abnormal": int(abnormal.sum())}))
