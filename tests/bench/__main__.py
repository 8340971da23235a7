"""`python -m bench [NAME...]` runs those benchmarks, or all."""

import sys

from bench import checks, estate, inputs, inventory, masks, page, service, sweeps
from sandbox.signals import raise_on_stop_signals

BENCHMARKS = {
    "speed": checks.speed,
    "against-release": checks.against_release,
    "throttling": checks.throttling,
    "start-up": service.start_up,
    "one-check": service.one_check,
    "latency": sweeps.latency,
    "sweep": sweeps.sweep,
    "scale": sweeps.scale,
    "fairness": sweeps.fairness,
    "inputs": inputs.run,
    "inventory": inventory.run,
    "estate": estate.run,
    "page": page.run,
    "masks": masks.run,
}

if __name__ == "__main__":
    raise_on_stop_signals()
    if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
        sys.exit(f"error: there is no benchmark {', '.join(unknown)}; give some of {', '.join(BENCHMARKS)}")
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"== {name}", flush=True)
        BENCHMARKS[name]()
