"""The commands and their flags."""

import argparse
from collections.abc import Callable
from typing import Any, NoReturn

from dgtext import __version__
from dgtext.io.reading._source import FORMATS

METHODS = ("vectorizer", "sdp", "qrt", "signature")
_TARGET_TYPES = ("auto", "binary", "multiclass", "multilabel", "continuous")
_PERIODS = ("day", "week", "month", "quarter", "year")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "none": ""}


class _Once(argparse.Action):
    """Stores a flag's value, and refuses a second that would silently take its place."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        given = vars(namespace).setdefault("given_flags", set())
        if self.dest in given and getattr(namespace, self.dest) != values:
            raise argparse.ArgumentError(self, "it takes one value, but was given twice")
        given.add(self.dest)
        setattr(namespace, self.dest, values)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviated flag would stop working when a later release adds a similar one.
        super().__init__(allow_abbrev=False, **settings)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        if self.prog.endswith(" map") and message.endswith("required: INPUT"):
            message += " (put it first, or --pretrained takes it for a model's name)"
        self.exit(2, f"dgtext: error: {message}. See {self.prog} --help.\n")


def build_parser() -> argparse.ArgumentParser:
    """Return the parser. The arguments that it gives name their command's function as ``run``."""
    parser = _Parser(
        prog="dgtext",
        description="Turn text into geometry and small vectors, and report on feedback.",
    )
    parser.add_argument("--version", action="version", version=f"dgtext {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, run: str, summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        subparser.set_defaults(run=f"dgtext.cli.{run}")
        return subparser

    demo = command(
        "demo", "demo._run:run", "show the transformers, then the findings, on a small file"
    )
    demo.add_argument("input", nargs="?", metavar="FILE", help="default: made-up reviews")
    demo.add_argument("--picture", default="dgtext-demo.png", help="default: %(default)s")
    demo.add_argument("--page", help="the map; default: the picture's name, with .html")
    _add_reading(demo)
    _add_words(demo)

    _add_mapping(command("map", "mapping._run:run", "find the texts' themes, and what stands out"))

    add = command(
        "open", "_open:run", "shape the themes and check the counts, in a browser"
    ).add_argument
    add("input", nargs="?", metavar="FILE", help="a project, or a file of texts; default: ask")
    add("--no-browser", action="store_true", help="only print the address")
    add("--port", type=_whole(0), default=0, metavar="N", help="default: any free one")
    add("--no-pretrained", action="store_true", help="download nothing; the themes are rougher")

    embed = command("embed", "_embed:run", "write one vector per text")
    _add_shared(embed)
    add = embed.add_argument
    add("-o", "--output", required=True, metavar="OUT", help="a .npy, .csv or .parquet file")
    add("--method", choices=METHODS, help="default: vectorizer, which is DGVectorizer")
    add("--supervised", action="store_true", help="learn from the labels too; some may be empty")
    _add_target_type(embed)
    model = "also read the texts with a pretrained model; or name one, or its folder"
    add("--pretrained", nargs="?", const=True, metavar="MODEL", help=model)
    add("--vectors", metavar="FILE", help="pretrained word vectors")
    add("--max-words", type=_whole(1), metavar="N", help="words per row, for sdp or qrt")
    add("--with-text", action="store_true", help="add the texts to .csv or .parquet output")
    add("--keep", action="append", default=[], metavar="COLUMN", help="copy a column; repeatable")
    add("--save-model", metavar="FILE", help="save the fitted pipeline")
    add("--model", metavar="FILE", help="apply a saved pipeline; it runs code, so trust its source")
    add("--scheduler", metavar="ADDRESS", help="embed on the workers of this Dask scheduler")

    graph = command("realize", "_realize:run", "find points that have the given distances")
    add = graph.add_argument
    add(
        "input", metavar="EDGES", help="a table of u, v, distance or u, v, lower, upper; and weight"
    )
    add("-k", type=_whole(1), default=3, metavar="K", help="the dimension; default: 3")
    add("-o", "--output", required=True, metavar="POINTS", help="a .csv or .parquet file")
    add("--fixed", metavar="FILE", help="a table of vertex, x, y, z: points that are known")
    add("--method", choices=("qrt", "sdp"), default="qrt", help="default: qrt, the faster")
    add("--starts", type=_whole(1), default=1, metavar="N", help="try up to N; default: 1")
    _add_running(graph, "threads; default: every core")
    _add_file(graph.add_argument_group("reading EDGES").add_argument)

    cross = command("cross-eval", "_experiments:cross_eval", "rerun Liberti's experiment")
    _add_shared(cross)
    _add_reports(cross)
    add = cross.add_argument
    add("--seeds", type=_whole(1), default=1, metavar="N", help="repeat over N seeds")
    add("--anchored", action="store_true", help="anchor the realizations; the paper does not")
    add("--silhouette", action="store_true", help="choose the cluster counts by silhouette")

    compare = command("compare", "_experiments:compare", "score each representation on your labels")
    _add_shared(compare)
    _add_reports(compare)
    add = compare.add_argument
    add("--folds", type=_whole(2), default=5, metavar="N", help="default: 5")
    add("--scoring", metavar="NAME", help="default: accuracy, f1_micro or r2, to suit the labels")
    model = "also score a pretrained model, alone and in DGVectorizer; or name one, or its folder"
    add("--pretrained", nargs="?", const=True, metavar="MODEL", help=model)
    _add_target_type(compare)
    return parser


def _add_mapping(parser: argparse.ArgumentParser) -> None:
    add: Callable[..., object] = parser.add_argument
    add("input", metavar="INPUT", help="a file, a folder, a project, or - for standard input")
    _add_running(parser, "threads; default: every core")

    add = parser.add_argument_group("what to write").add_argument
    add(
        "-o",
        "--output",
        metavar="PAGE",
        help="the report, as .html; default: beside INPUT",
    )
    add("--slides", metavar="FILE", help="the findings, as .pptx")
    add("--title", metavar="TEXT", help="of the page and the slides; default: the input's name")
    add("--table", metavar="FILE", help="each text's themes, as .csv or .parquet; .xlsx has more")
    no_texts = "the page and the workbook hold the findings, and no other text"
    add("--no-texts", action="store_true", help=no_texts)
    add("--save-codebook", metavar="FILE", help="the topics and themes, to edit; .csv or .xlsx")
    add(
        "--save-model",
        metavar="FILE",
        help="the project, as .dgtext; it holds the texts, and with --model both files'",
    )

    add = parser.add_argument_group("checking the counts").add_argument
    add("--save-sample", metavar="FILE", help="write random texts to code yourself, as .xlsx")
    add("--checked", metavar="FILE", help="that sample, once coded; it corrects the shares")

    add = parser.add_argument_group("finding the themes and topics").add_argument
    themes = "a file of your own, to code by; or how many to draft; default: up to 15"
    add("--themes", type=_count_or_file, metavar="FILE|N", help=themes)
    coded = "texts that people have coded, or FILE.xlsx:SHEET; repeatable"
    add("--coded", action="append", metavar="FILE", help=coded)
    model = "insist on the pretrained model; or name another, or its folder"
    add("--pretrained", nargs="?", const=True, metavar="MODEL", help=model)
    offline = "download nothing; the themes and topics are rougher"
    add("--no-pretrained", dest="pretrained", action="store_false", default=None, help=offline)
    switch: dict[str, Any] = {"action": "store_true", "default": None}
    add("--passages", **switch, help="map sentences and clauses, so a text can have several topics")
    add("--topics", type=_whole(1), metavar="N", help="how many; default: the texts decide")
    add("--codebook", metavar="FILE", help="apply your edits of the topics and themes")
    add(
        "--model", metavar="FILE", help="use a saved project; a .joblib file runs code, so trust it"
    )
    add("--scheduler", metavar="ADDRESS", help="with --model and --table: code on a Dask cluster")
    add("--encoder", metavar="MODEL", help="use only this sentence-transformers model's vectors")
    add("--language", metavar="NAME", help="or several, as in en,es; default: english")
    words = "more of them: a file, or words with commas between; or none, to have none at all"
    add("--stop-words", metavar="WORDS", help=words)
    add("--keep-boilerplate", **switch, help="let signatures and quoted replies make topics")

    add = parser.add_argument_group("a language model as a second reader").add_argument
    add("--llm", metavar="NAME", help="the model that is to judge texts, and word the findings")
    add(
        "--llm-url",
        metavar="URL",
        help="its server, to which texts are sent; any key is in DGTEXT_LLM_KEY",
    )
    add("--llm-budget", type=_whole(0), metavar="N", help="the most texts to send; default: 300")
    add("--llm-language", metavar="NAME", help="of its wordings; default: that of the texts")
    add("--withdraw-llm", action="store_true", help="take a model's answers out of a project")

    add = _add_reading(parser, "a score or a category: say what costs most in it")
    scale = 'the score\'s words, as in "poor,fair,good"; or nps, for Net Promoter Score'
    add("--scale", metavar="WORDS", help=scale)
    add("--missing", metavar="CELLS", help='the score\'s codes for no answer, as in "6,7"')
    add("--date", metavar="COLUMN", help="the dates: say what is rising, falling or new")
    add("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y; default: the dates decide")
    add(
        "--period",
        type=str.lower,
        choices=_PERIODS,
        help="compare the last; default: the dates decide",
    )
    add("--since", metavar="DATE", help="compare the texts from that day on with those before")
    add("--by", metavar="COLUMN", help="a breakdown: each group's leading complaints")
    compare = 'two groups to set against each other: a column of two values, or as in "plan=free"'
    add("--compare", metavar="COLUMN", help=compare)
    add("--question", metavar="WORDING", help="what people were asked; default: the column's title")
    add("--question-column", metavar="COLUMN", help="the question, if each row is one answer")
    add("--keep", action="append", default=[], metavar="COLUMN", help="show a column; repeatable")
    where = 'map only such rows, as in "stars<=2"; repeatable'
    add("--where", action="append", default=[], metavar="CONDITION", help=where)


def _count_or_file(text: str) -> int | str:
    return _whole(1)(text) if text.strip().lstrip("+-").isdecimal() else text


def _add_shared(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", help="a file, a folder, or - for standard input")
    add("-k", type=_whole(1), metavar="K", help="the numbers for each text or word; default: 10")
    _add_running(parser, "threads; default: 1; -1 is every core")
    _add_reading(parser)
    _add_words(parser)


def _add_running(parser: argparse.ArgumentParser, jobs: str) -> None:
    add = parser.add_argument
    add("--seed", type=_whole(0), metavar="N", help="default: 0")
    add("--jobs", type=int, metavar="N", help=jobs)
    add("-q", "--quiet", action="store_true", help="show no progress")


def _add_reading(
    parser: argparse.ArgumentParser, label: str = "the column of labels"
) -> Callable[..., object]:
    add = parser.add_argument_group("reading the input").add_argument
    add("--lines", action="store_true", help="one text a line, where prose is split into sentences")
    text = "the column of texts; a number, if there is no header; repeatable"
    add("--text", action="append", default=[], metavar="COLUMN", help=text)
    add("--label", metavar="COLUMN", help=label)
    _add_file(add)
    return add


def _add_file(add: Callable[..., object]) -> None:
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--format", choices=sorted(FORMATS), help="default: by the file's ending")
    add("--encoding", metavar="NAME", help="default: by the file's content")
    add("--separator", type=_separator, metavar="CHAR", help="of a table; or tab, or none")
    add("--quotes", choices=("on", "off"), help="whether quotes enclose a table's cells")
    quote = "that encloses a table's cells; default: the double quote"
    add("--quote-char", type=_quote_char, default='"', metavar="CHAR", help=quote)


def _add_words(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("finding the words").add_argument
    add("--language", metavar="NAME", help="for sentences and stop words; default: english")
    add("--stop-words", metavar="FILE", help="your own list, a language, or none")
    add("--stemmer", metavar="NAME", help="porter, lancaster, or a language; default: none")


def _add_target_type(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--target-type",
        type=str.lower,
        choices=_TARGET_TYPES,
        help="what a label cell holds; default: a class, unless it is a list or a fraction",
    )


def _add_reports(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--html", metavar="FILE", help="write a self-contained page")
    parser.add_argument("--csv", metavar="FILE", help="write the table")


def _separator(value: str) -> str:
    found = _SEPARATORS.get(value.lower(), value)
    if len(found) > 1 or found in tuple('"\r\n'):
        raise argparse.ArgumentTypeError(f"{value!r} is not one character, tab or none")
    return found


def _quote_char(value: str) -> str:
    if len(value) != 1 or value.isspace() or value.isalnum():
        raise argparse.ArgumentTypeError(f"{value!r} is not one punctuation mark")
    return value


def _whole(least: int) -> Callable[[str], int]:
    def read(value: str) -> int:
        if not value.isdecimal() or int(value) < least:
            raise argparse.ArgumentTypeError(f"{value!r} is not a whole number of at least {least}")
        return int(value)

    return read
