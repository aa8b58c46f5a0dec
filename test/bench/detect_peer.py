"""The F test on one metric, in vectorised pandas and SciPy: the peer of detect-million.ts.

Reads series.u32 and values.f64 from a folder, and writes scores.f64 and sides.i8 there.
Only the scoring is timed. The rows arrive grouped and sorted, and there are no logs to apply.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import scipy
from scipy import stats

CONFIDENCE, MIN_HISTORY, SD_FLOOR = 0.9999, 10, 1e-4
RUNS = 5


def score(frame):
    frame = frame.assign(square=frame["value"] ** 2)
    groups = frame.groupby("series", sort=False)
    earlier = groups[["value", "square"]].cumsum() - frame[["value", "square"]]
    n = groups.cumcount()
    n = n.where(n >= MIN_HISTORY)
    mean = earlier["value"] / n
    sd = np.sqrt((earlier["square"] - n * mean**2) / (n - 1))
    spread = np.maximum(sd, SD_FLOOR * mean.abs()) * np.sqrt((n + 1) / n)
    distance = ((frame["value"] - mean) / spread).to_numpy()
    log_likelihood = stats.f.logsf(distance**2, 1, n.to_numpy() - 1)
    # The verdict comes from the likelihood, which spares the peer the dear quantiles.
    sides = np.where(log_likelihood < np.log1p(-CONFIDENCE), np.sign(distance), 0)
    return -np.sign(distance) * log_likelihood, sides


folder = Path(sys.argv[1])
measurements = pd.DataFrame(
    {
        "series": np.fromfile(folder / "series.u32", np.uint32),
        "value": np.fromfile(folder / "values.f64"),
    }
)
scores, sides = score(measurements)
scores.tofile(folder / "scores.f64")
sides.astype(np.int8).tofile(folder / "sides.i8")

times = []
for _ in range(RUNS):
    start = time.perf_counter()
    score(measurements)
    times.append(1000 * (time.perf_counter() - start))
name = f"pandas {pd.__version__}, SciPy {scipy.__version__}"
print(json.dumps({"name": name, "value": float(np.median(times))}))
