"""What a site's own script does: lists the cables that are gone or slow, and the counters that grew.

It is the peer of fabric.ts. It trusts its files, and takes the commonest rate to be the right one.
"""

import re
import sys
from collections import Counter

DEVICE = re.compile(r'(?:Switch|Ca)\s+\d+\s+"(\S+)"')
CABLE = re.compile(r'\[(\d+)\]\S*\s+"(\S+)"\[(\d+)\].* (\d+x\w+)$')
PORT = re.compile(r"\s+GUID (\w+) port (\d+): ")
COUNT = re.compile(r"\[(\w+) == (\d+)")


def rates(file):
    cables = {}
    for line in open(file, encoding="utf-8"):
        if cable := CABLE.match(line):
            port, far, far_port, rate = cable.groups()
            cables[frozenset([(near, port), (far, far_port)])] = rate
        elif device := DEVICE.match(line):
            near = device[1]
    return cables


def totals(file):
    return Counter(
        {
            (*port.groups(), name): int(total)
            for line in open(file, encoding="utf-8")
            if (port := PORT.match(line))
            for name, total in COUNT.findall(line)
        }
    )


today, before, earlier, later = sys.argv[1:]
now = rates(today)
[(usual, _)] = Counter(now.values()).most_common(1)
gone = rates(before).keys() - now.keys()
slow = [cable for cable, rate in now.items() if rate != usual]
print(len(gone) + len(slow) + len(totals(later) - totals(earlier)))
