"""Times extremitypathfinder on the job given on standard input. It runs in an environment of its own."""

import json
import sys
import time

from extremitypathfinder import PolygonEnvironment


def solve(job):
    began = time.process_time()
    table = PolygonEnvironment()
    table.store(job["boundary"], job["holes"], validate=False)
    lengths, seconds = [], []
    for start, end in job["routes"]:
        lengths.append(table.find_shortest_path(tuple(start), tuple(end))[1])
        seconds.append(time.process_time() - began)
        began = time.process_time()
    return {"lengths": lengths, "seconds": seconds}


if __name__ == "__main__":
    job = json.load(sys.stdin)
    solve(job | {"holes": job["holes"][:2], "routes": job["routes"][:2]})
    print(json.dumps(solve(job)))
