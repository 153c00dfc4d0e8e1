"""The main job on a file that comes with dgtext, or on the user's texts. It needs no network.

The comments of ``meal-kits.csv`` are made up. Each joins some model-written sentences at random,
and has a made-up rating. From April on, more of them complain of the delivery.
"""

import shlex
import sys
from argparse import Namespace
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path

import pandas as pd

import dgtext
from dgtext.cli._reading import cleaner_settings, records_of
from dgtext.cli.demo._liberti import show_pipeline
from dgtext.cli.mapping._summary import report_lines
from dgtext.findings.answers._report import Report
from dgtext.io._drafts import drafts, writing
from dgtext.io._safe_text import printable
from dgtext.maps._corpus_map import map_report
from dgtext.reports._columns import Roles
from dgtext.text.languages._languages import stop_list

_TITLE = "Made-up, model-written reviews of a meal kit"
_THEMES = {
    "Delivery": "delivery, driver, courier, late, tracking, arrived",
    "Recipes": "recipes, meals, dinners, taste, portions, vegetarian",
    "Ingredients": "ingredients, fresh, missing, vegetables, herbs, meat",
    "Packaging": "packaging, plastic, cardboard, ice pack, recycle",
    "Price": "price, expensive, value, cost, discount, overpriced",
    "App": "app, website, crash",
}


def run(args: Namespace) -> None:
    """Run Liberti's pipeline, print the findings, and say what to do next."""
    page_name = args.page or str(Path(args.picture).with_suffix(".html"))
    table_name = None if args.input else str(Path(args.picture).with_suffix(".csv"))
    cleaner = dgtext.TextCleaner(**cleaner_settings(args))
    with ExitStack() as stack:
        outputs, inputs = [args.picture, page_name, table_name], [args.input, args.stop_words]
        picture, page, table = drafts(stack, outputs, inputs)
        print("Working.", file=sys.stderr)
        if table:
            texts, report = _map_the_reviews(table, page)
        else:
            texts, report = _map_a_file(args, cleaner, page)
        print(f"{len(texts):,} texts: {printable(args.input or _TITLE)}.")
        show_pipeline(texts, cleaner, picture)
        print("\nThe application for feedback, on the same texts\n")
        print(*report_lines(report), sep="\n")
    print(f"\nPicture: {printable(args.picture)}")
    print(f"Page, to open in a browser: {printable(page_name)}")
    print("To shape the themes, check the counts and make slides, open the workbench:")
    print(f"  dgtext open {printable(shlex.quote(table_name or args.input))}")


def _map_the_reviews(table: Path, page: Path) -> tuple[list[str], Report]:
    with writing(table):
        table.write_bytes((files("dgtext.cli.demo") / "meal-kits.csv").read_bytes())
    reviews = pd.read_csv(table)
    found = dgtext.CorpusMap(random_state=0, pretrained=False, themes=_THEMES)
    found.fit(texts := reviews.pop("comment").tolist())
    found.to_html(page, columns=reviews, title=_TITLE, label="stars", date="date")
    return texts, map_report(found, reviews, Roles(_TITLE, "stars", "date"))


def _map_a_file(
    args: Namespace, cleaner: dgtext.TextCleaner, page: Path
) -> tuple[list[str], Report]:
    texts, stop_words = [record.text for record in records_of(args)], stop_list(cleaner.stop_words)
    found = dgtext.CorpusMap(random_state=0, extra_stop_words=stop_words, pretrained=False)
    found.fit(texts).to_html(page, title=args.input)
    return texts, map_report(found, None, Roles(args.input))
