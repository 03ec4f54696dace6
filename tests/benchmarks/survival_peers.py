"""Prints each peer's Harrell's C of a file, and its processor time, as JSON."""

import json
import sys
import time

import pandas as pd
from lifelines.utils import concordance_index
from sksurv.metrics import concordance_index_censored

table = pd.read_csv(sys.argv[1])
is_event = table["event"].to_numpy(bool)
days = table["days"].to_numpy()
risks = table["score_a"].to_numpy()
peers = {
    "scikit_survival": lambda: concordance_index_censored(is_event, days, risks)[0],
    "lifelines": lambda: concordance_index(days, -risks, is_event),
}
found = {}
for name, concordance in peers.items():
    start = time.process_time()
    found[name] = {"value": concordance(), "seconds": time.process_time() - start}
print(json.dumps(found))
