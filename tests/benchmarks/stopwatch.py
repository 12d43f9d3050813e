"""Runs processes for the benchmark, one JSON request a line.

It is a small process of its own, because a child's peak memory starts from its parent's.
"""

import json
import os
import subprocess
import sys
import time

for request in sys.stdin:
    started = time.perf_counter()
    child = subprocess.Popen(
        json.loads(request),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    complaint = child.stderr.read().decode()
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    taken = (time.perf_counter() - started) * 1000
    print(json.dumps([taken, usage.ru_maxrss / 1024, child.returncode, complaint]), flush=True)
