"""Regenerates results.json from compute.py: python -m research [TOPIC ...]"""

import sys

from .results import compute, topics, write

for topic in sys.argv[1:] or topics():
    print(topic, flush=True)
    write(topic, compute(topic))
