import json
from pathlib import Path

import pytest
from surface import surface

RELEASES = sorted(Path(__file__).parents[1].glob("released/*.json"))
# Each of these defaults gives a better new fit, or suits a target that the release refused.
NEW_DEFAULTS = {
    "dgtext.DGVectorizer": {"K stop_words='english'": "K stop_words='auto'"},
    "dgtext.CorpusMap": {"K pretrained=False": "K pretrained='auto'"},
    "dgtext.evaluation.compare": {
        "K stop_words='english'": "K stop_words=None",
        "K scoring='accuracy'": "K scoring=None",
    },
}
REMOVED = {"dgtext map --extra-stop-words"}  # The changelog has the upgrade step.


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_a_releases_names_parameters_and_flags_stay(release):
    today = surface()
    for name, released in json.loads(release.read_text()).items():
        if name in REMOVED:
            continue
        assert name in today
        if " " in name:
            assert {*released} <= {*today[name]}, name
        elif released:  # New parameters come last, and have defaults.
            expected = [NEW_DEFAULTS.get(name, {}).get(own, own) for own in released]
            for now, before in zip(today[name][: len(released)], expected, strict=True):
                assert before in (now, now.partition("=")[0]), name  # It may gain a default.
            assert all("=" in own for own in today[name][len(released) :]), name
