"""Each limit, just past its edge, in a process whose memory and CPU time are capped."""

import subprocess
import sys

import numpy as np
import pytest

from dgtext import StackPad

PAST_THE_EDGE = {
    "TextCleaner().fit(['', 'a' * 50_000_001])": "Sample 1 has 50,000,001 characters",
    "split_sentences('a' * 50_000_001)": "50,000,001 characters",
    "GraphOfWords().fit([['a'] * 10_000_001])": "20,000,002 pairs",
    "realize([(0, 1_000_000)], [1], 2)": "1,000,001 vertices",
    "realize(np.broadcast_to([0.0, 1], (20_000_001, 2)), np.zeros(20_000_001), 2)": "edges",
    "realize([(0, 1)], [1], 4097)": "from 1 to 4096",
    "DGRealizer(solver='clarabel').fit(path(601))": "Use solver='auto'",
    "DGRealizer(solver='scs').fit(path(301))": "Use solver='auto'",
    "DGRealizer(4096).fit(path(8193))": "Lower n_components",
    "CorpusRealizer(1025).fit([['a']])": "from 1 to 1024",
    "CorpusRealizer(supervised=True).fit([['a']] * 2001, range(2001))": "2,001 classes",
    "CorpusRealizer(1024).fit([[*map(str, range(524_289))]])": "Raise min_df",
    "WordVectors({'a': np.ones(4096)}).fit().transform([['a'] * 131_073])": "in batches",
    "StackPad(2**19).fit_transform(np.ones((1025, 1, 1)))": "lower max_words",
    "PersistenceSignature(0, max_points=None).fit([line(10_001)])": "limit is 10,000",
    "PersistenceSignature(1, max_points=None).fit([line(4473)])": "limit is 4,472",
    "PersistenceSignature(2, max_points=999).fit_transform([line(393)])": "limit is 392",
    "metrics.gromov_hausdorff_bounds(line(2001), line(2))": "Take a sample",
    "plotting.plot_graph(path(901)[0])": "901 words",
}
PROGRAM = """
import resource, sys
import numpy as np, psutil
from dgtext import *
from dgtext import metrics, plotting

room = psutil.Process().memory_info().vms + 2**30
resource.setrlimit(resource.RLIMIT_AS, (room, room))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
path = lambda n: GraphOfWords().transform([[*map(str, range(n))]])
line = lambda n: np.arange(n)[:, None]
for call in sys.argv[1:]:
    try:
        eval(call)
        print("accepted")
    except ValueError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's.")
def test_each_limit_refuses_under_a_cap():
    command = [sys.executable, "-c", PROGRAM, *PAST_THE_EDGE]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for message, expected in zip(result.stdout.splitlines(), PAST_THE_EDGE.values(), strict=True):
        assert expected in message


def test_one_huge_text_is_announced_before_padding():
    with pytest.warns(UserWarning, match="Sample 1000 has 20,000 points.* 1.6 GB"):
        StackPad().fit([np.ones((5, 10))] * 1000 + [np.ones((20_000, 10))])
