"""How often the signature's permutation test raises an alarm: on shuffled texts, and real ones."""

from _measure import NEWSGROUPS, row, timed, vector_file

# isort: split
import numpy as np

from dgtext import PersistenceSignature, TextCleaner, WordVectors, datasets


def shuffled(clouds, rng):
    """Deal the corpus's tokens out again, to texts of the same lengths."""
    return np.split(rng.permutation(np.vstack(clouds)), np.cumsum([*map(len, clouds)])[:-1])


def alarms(clouds):
    tested = [cloud for cloud in clouds if 5 <= len(cloud) <= 60][:2000]
    found = PersistenceSignature().permutation_test(tested, clouds, random_state=0)
    return len(tested), *(f"{np.mean(found['p_value'] <= level):.1%}" for level in (0.05, 0.01))


if __name__ == "__main__":
    corpora = {
        "Newsgroups": datasets.load_20newsgroups("all", categories=NEWSGROUPS).data,
        "CSP": datasets.load_csp().data,
    }
    row("Texts", "Tested", "p of 0.05 or less", "p of 0.01 or less", "Seconds")
    for name, texts in corpora.items():
        real = list(WordVectors(vector_file()).fit_transform(TextCleaner().fit_transform(texts)))
        for kind, clouds in {
            "shuffled": shuffled(real, np.random.default_rng(0)),
            "real": real,
        }.items():
            seconds, cells = timed(lambda clouds=clouds: alarms(clouds))
            row(f"{name}, {kind}", *cells, f"{seconds:.0f}")
