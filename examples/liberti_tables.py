"""
Liberti's Tables 1 and 2
========================

The cross-evaluation on *Walden*, as published. This needs the ``nn`` extra. The manual's figures
come from ``--seeds 5``, without and with ``--anchored``.
"""

import argparse

import matplotlib.pyplot as plt

from dgtext.datasets import load_walden
from dgtext.evaluation import cross_evaluate

parser = argparse.ArgumentParser()
parser.add_argument("--seeds", type=int, default=1)
parser.add_argument("--anchored", action="store_true")
args = parser.parse_args()

anchors = "corpus" if args.anchored else None
result = cross_evaluate(load_walden().data, anchors=anchors, n_seeds=args.seeds)
print(result)
result.plot()
plt.show()
