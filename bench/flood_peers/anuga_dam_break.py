"""Runs ANUGA for bench/flood.py, with the arguments CASE.json RESULT.json SCHEME."""

import json
import sys
import time
from pathlib import Path

import anuga  # type: ignore[import-not-found]

case = json.loads(Path(sys.argv[1]).read_text())
domain = anuga.Domain(case["nodes"], case["triangles"])
domain.set_flow_algorithm(sys.argv[3])
domain.set_store(False)
domain.set_quantity("elevation", 0.0)
domain.set_quantity("friction", 0.0)
domain.set_quantity("stage", case["depths"], location="centroids")
domain.set_boundary({"exterior": anuga.Reflective_boundary(domain)})
start = time.process_time()
steps = sum(domain.number_of_steps for _ in domain.evolve(yieldstep=case["end"], finaltime=case["end"]))
result = {"seconds": time.process_time() - start, "steps": steps, "version": anuga.__version__}
result["depths"] = domain.quantities["stage"].centroid_values.tolist()
Path(sys.argv[2]).write_text(json.dumps(result))
