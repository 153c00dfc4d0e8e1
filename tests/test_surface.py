import json
from pathlib import Path

import pytest
from surface import surface

RELEASES = sorted(Path(__file__).parent.glob("released/*.json"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_a_releases_names_parameters_and_flags_stay(release):
    today = surface()
    for name, released in json.loads(release.read_text()).items():
        if " " in name:
            assert {*released} <= {*today[name]}, name
        else:  # New parameters come last, and have defaults.
            assert today[name][: len(released)] == released, name
            assert all("=" in own for own in today[name][len(released) :]), name
