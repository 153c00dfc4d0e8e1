"""From a file to a page, each in a new process with two threads. It needs bertopic and faiss-cpu.

BERTopic runs as its manual has it, on torch; and tuned, on the network that dgtext runs. Its page
is that of `visualize_documents`. Release 0.4.0 is taken from git. Name parts to run only those:
`lounges`, `later`, `bertopic`, `newsgroups`, `edit`, `themes` or `large`.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from _corpora import whole
from _measure import row
from large_map import page, write_texts
from workbench import Bench, first_edit, lounge_reviews, made_project, made_reviews

ROOT, RELEASE = Path(__file__).parents[1], "9b64ec3"
THREADS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"
BERTOPIC = """
import sys, pandas
from bertopic import BERTopic
texts = pandas.read_csv(sys.argv[1])["text"].tolist()
if len(sys.argv) > 2:
    from _topic_peers import minilm_vectors
    vectors = minilm_vectors(texts)
else:
    from sentence_transformers import SentenceTransformer
    vectors = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(texts)
model = BERTopic(language=None).fit(texts, vectors)
model.visualize_documents(texts, embeddings=vectors).write_html("bertopic.html")
"""
THEMES = "Meals", "Alcohol", "Chairs", "Toilets", "Internet", "Employees", "Crowds", "Smoking"
RECODING = "import dgtext; dgtext.load('reviews.dgtext').apply_codebook('themes.csv').themes_"


def seconds(arguments, package=ROOT, repeats=1, n_threads=2, environment=()):
    environment = os.environ | dict.fromkeys(THREADS, str(n_threads)) | dict(environment)
    environment["PYTHONPATH"] = f"{package}{os.pathsep}{ROOT / 'benchmarks'}"
    times = []
    for _ in range(repeats):
        for output in Path().glob("map.*"):  # A command replaces no page of another release.
            output.unlink()
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, *arguments], env=environment, check=True, capture_output=True
        )
        times.append(time.perf_counter() - start)
    return min(times)


def unpack_release():
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "dgtext"])
    Path("release").mkdir()
    subprocess.run(["tar", "-x", "-C", "release"], input=archive, check=True)


def mapping(path, *flags):
    return ["-m", "dgtext", "map", path, "-q", "--jobs=2", "-o", "map.html", *flags]


def show(name, ours, theirs):
    row(name, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.2f}")


def until_a_draft(name):
    """Return the seconds from the command `dgtext open`, and from the press that starts the map."""
    start = time.perf_counter()
    with Bench(Path(), name, pretrained=True) as bench:
        pressed = time.perf_counter()
        bench.post("start", texts=["text"])
        while not bench.get("status")["job"]["draft"]:
            time.sleep(0.05)
        return time.perf_counter() - start, time.perf_counter() - pressed


def on_the_lounges():
    """Both releases have their defaults. Each time is the better of two, since one may compile."""
    lounge_reviews().rename(columns={"content": "text"}).to_csv("lounges.csv", index=False)
    job = mapping("lounges.csv", "--text=text", "--label=overall_rating", "--date=date")
    ours, released = (seconds(job, package, repeats=2) for package in (ROOT, "release"))
    show("2,264 lounge reviews, against 0.4.0", ours, released)
    from_command, from_press = min(until_a_draft("lounges.csv") for _ in range(2))
    show("A first draft, from the command", from_command, released)
    show("A first draft, from the press", from_press, released)


def on_a_later_file():
    """Take the last 773 reviews into a project of the others."""
    reviews = lounge_reviews().sort_values("date")
    reviews[:1491].to_csv("earlier.csv", index=False)
    reviews[1491:].to_csv("later.csv", index=False)
    flags = "--text=content", "--label=overall_rating", "--date=date"
    times, sizes = [], []
    for number, package in enumerate([ROOT, "release"]):
        project = Path(f"lounges{number}.dgtext")
        flags_to_save = *flags, f"--save-model={project}"
        seconds(mapping("earlier.csv", *flags_to_save), package)
        times.append(seconds(mapping("later.csv", f"--model={project}", *flags_to_save), package))
        sizes.append(project.stat().st_size / 1e6)
    show("A later file is taken in, against 0.4.0", *times)
    show("The project, in MB", *sizes)


def against_bertopic():
    """Each time is the better of two, since the first run may compile."""
    ours = seconds(mapping("banking77.csv"), repeats=2)
    for name, flags in (("BERTopic on ONNX", ["onnx"]), ("BERTopic", [])):
        theirs = seconds(["-c", BERTOPIC, "banking77.csv", *flags], repeats=2)
        show(f"Banking77, against {name}", ours, theirs)


def on_the_newsgroups():
    """A few of the posts come first, so that neither release compiles in the run that counts."""
    posts = pd.DataFrame({"text": whole("newsgroups")[0]})
    posts.to_csv("posts.csv", index=False)
    posts[::10].to_csv("some.csv", index=False)
    times = []
    for package in (ROOT, "release"):
        seconds(mapping("some.csv", "--no-pretrained"), package)
        times.append(seconds(mapping("posts.csv"), package))
    show("20 Newsgroups, against 0.4.0", *times)


def at_the_first_edit():
    """Each release's workbench makes its own project of 10,000 texts, and opens it again."""
    times = []
    for package in (ROOT, Path("release").resolve()):
        with (
            tempfile.TemporaryDirectory() as folder,
            patch.dict(os.environ, PYTHONPATH=str(package)),
        ):
            times.append(first_edit(Path(folder), made_project(Path(folder), 10_000)))
    for name, *pair in zip(("A project opens", "An edit sent as it does"), *times, strict=True):
        show(f"{name}, against 0.4.0", *pair)


def with_new_themes():
    made_reviews(10_000).to_csv("reviews.csv", index=False)
    anew = seconds(mapping("reviews.csv", "--text=text", "--save-model=reviews.dgtext"))
    Path("themes.csv").write_text("theme\n" + "\n".join(THEMES))
    show("A new list of themes in Python, with loading", seconds(["-c", RECODING]), anew)
    with Bench(Path(), "reviews.dgtext", pretrained=True) as bench:
        old = [{"type": "delete", "theme": own["id"]} for own in bench.get("coding")["themes"][:-1]]
        bench.post("edit", edits=old[:1])  # It waits until the project is ready.
        new = [{"type": "add", "name": name} for name in THEMES]
        start = time.perf_counter()
        assert not any(bench.post("edit", edits=new + old[1:])["errors"])
        assert {*bench.sizes()} >= {*THEMES}
        show("The same in an open workbench", time.perf_counter() - start, anew)


def on_a_large_file():
    write_texts(Path("large.txt"), 200_000)
    plain = seconds(mapping("large.txt", "--lines", "--no-pretrained"))
    ours = page(Path("map.html").resolve())
    released = seconds(mapping("large.txt", "--lines", "--no-pretrained"), "release")
    show("200,000 short texts, no model, against 0.4.0", plain, released)
    names = "Its page opens, against 0.4.0's", "A frame, in ms", "A search, in ms"
    for name, *times in zip(names, ours, page(Path("map.html").resolve()), strict=True):
        show(name, *times)


if __name__ == "__main__":
    parts = {
        "lounges": on_the_lounges,
        "later": on_a_later_file,
        "bertopic": against_bertopic,
        "newsgroups": on_the_newsgroups,
        "edit": at_the_first_edit,
        "themes": with_new_themes,
        "large": on_a_large_file,
    }
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        unpack_release()
        pd.DataFrame({"text": whole("banking77")[0]}).to_csv("banking77.csv", index=False)
        row("Job", "dgtext, seconds", "The other, seconds", "Times as fast")
        for name in sys.argv[1:] or parts:
            parts[name]()
