"""Persistence diagrams alone, against gudhi and ripser.py. Needs: pip install ripser"""

from functools import partial

from _measure import NEWSGROUPS, isolated, peak_mb, row, timed, two_threads, vector_file

# isort: split
import gudhi
import numpy as np
from gudhi.sklearn.rips_persistence import RipsPersistence
from ripser import ripser
from scipy.spatial.distance import pdist, squareform

from dgtext import PersistenceSignature, TextCleaner, WordVectors, datasets


def clouds_of(texts, **cleaning):
    """Each peer gets distinct points, in float64, and no empty cloud."""
    clouds = (
        WordVectors(vector_file()).fit().transform(TextCleaner(**cleaning).fit_transform(texts))
    )
    return [np.unique(cloud, axis=0).astype(float) for cloud in clouds if len(cloud)]


def with_rips_persistence(clouds, top):
    return RipsPersistence(list(range(top + 1)), homology_coeff_field=2).fit_transform(clouds)


def with_gudhis_matrices(clouds, top):
    """SciPy's distances are faster than gudhi's own for some sizes."""
    rips = RipsPersistence(
        list(range(top + 1)), input_type="full distance matrix", homology_coeff_field=2
    )
    return rips.fit_transform([squareform(pdist(cloud)) for cloud in clouds])


def with_ripser(clouds, top):
    return [ripser(squareform(pdist(x)), top, distance_matrix=True)["dgms"] for x in clouds]


def with_simplex_tree(clouds, top):
    diagrams = []
    for cloud in clouds:
        tree = gudhi.RipsComplex(points=cloud).create_simplex_tree(top + 1)
        tree.compute_persistence(2)
        found = map(tree.persistence_intervals_in_dimension, range(top + 1))
        diagrams.append([bars.reshape(-1, 2) for bars in found])
    return diagrams


def peer(route, clouds, top, repeats=1):
    return timed(lambda: route(clouds, top), repeats)[0]


def job(clouds, top, n_jobs=1):
    step = PersistenceSignature(range(top + 1), max_points=None, n_jobs=n_jobs)
    return lambda: step.diagrams(clouds)


def ours(clouds, top, repeats=3):
    return timed(job(clouds, top), repeats)[0]


def longest_post():
    texts = datasets.load_20newsgroups("all", categories=NEWSGROUPS).data
    cloud = max(clouds_of(sorted(texts, key=len)[-10:], stop_words=None), key=len)
    ours([cloud[:60]], 1)
    return f"{len(cloud):,} points", f"{ours([cloud], 1, repeats=1):.1f} s", f"{peak_mb():.0f} MB"


if __name__ == "__main__":
    corpora = {
        "Newsgroups": datasets.load_20newsgroups("all", categories=NEWSGROUPS).data,
        "CSP": datasets.load_csp().data,
    }
    gudhi_routes = with_rips_persistence, with_gudhis_matrices
    row("Clouds", "Seconds", "RipsPersistence", "ripser.py", "SimplexTree", "Two threads")
    for name, texts in corpora.items():
        clouds = clouds_of(texts)
        # The simplex tree holds every triangle, so it is timed on a sample of the small clouds.
        small = [cloud for cloud in clouds if len(cloud) <= 150][::5]
        for top, label in enumerate(["H0", "H0 + H1"]):
            ours(small, top, repeats=1)
            repeats = 1 if (name, top) == ("Newsgroups", 1) else 3
            seconds = ours(clouds, top, repeats + 1)
            ratios = [
                min(peer(own, clouds, top, repeats) for own in gudhi_routes) / seconds,
                peer(with_ripser, clouds, top) / seconds,
                peer(with_simplex_tree, small, top) / ours(small, top),
                two_threads(partial(job, clouds, top), 3 if seconds > 5 else 15),
            ]
            row(f"{name}, {label}", f"{seconds:.2f}", *(f"{ratio:.2f}" for ratio in ratios))
    row("The longest post, unthinned, H0 + H1", *isolated(longest_post))
