"""Shows, sorts and writes the rows of a CSV file with pandas: the peer of table.ts.

Reading the file is not timed. pandas shows ten rows as HTML and text, and stores no others.
"""

import json
import statistics
import sys
import timeit

import pandas as pd

texts = dict.fromkeys(["cluster", "node", "cpu", "jobid"], str)
frame = pd.read_csv(sys.argv[1], dtype=texts, parse_dates=["time"], float_precision="round_trip")


def milliseconds(work):
    return 1000 * statistics.median(timeit.repeat(work, number=1, repeat=3))


figures = {
    "name": f"pandas {pd.__version__}",
    "rows": len(frame),
    "highest": frame["m0"].max(),
    "show": milliseconds(lambda: (frame._repr_html_(), repr(frame))),
    "sort": milliseconds(lambda: frame.sort_values("m0", ascending=False, kind="stable")),
    "csv": milliseconds(lambda: frame.to_csv(index=False)),
}
print(json.dumps(figures))
