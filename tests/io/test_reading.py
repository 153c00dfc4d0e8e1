"""Files as people save them give the same texts as a clean one, or a message."""

import bz2
import gzip
import io
import json
import lzma

import openpyxl
import pandas as pd
import pytest

from dgtext import split_sentences
from dgtext.cli._arguments import build_parser
from dgtext.cli._main import as_flags
from dgtext.cli._reading import records_of
from dgtext.io import _decoding
from dgtext.io.reading import _file

pytestmark = pytest.mark.filterwarnings(
    "ignore:Skipped", "ignore:Reading", "ignore:Cells are", "ignore:The quotes"
)
ROWS = [
    ("Café, crème; brûlée", "food"),
    ("NA", "code"),
    ("null", "code"),
    ("", "food"),
    ('Two\nlines, "quoted"', "1"),
]
FRAME = pd.DataFrame(ROWS, columns=["text", "label"])
CSV = FRAME.to_csv(index=False, lineterminator="\n")


def records(path, *flags, labels=True):
    args = build_parser().parse_args(["compare", str(path), *flags])
    try:
        return list(records_of(args, labels))
    except ValueError as error:
        raise ValueError(as_flags(str(error))) from None


@pytest.fixture
def read(tmp_path):
    def read(content, *flags, name="in.csv", labels=True):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        found = records(tmp_path / name, *flags, labels=labels)
        return [record[:2] if labels else record.text for record in found]

    return read


VARIANTS = {
    "clean": CSV,
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CSV).encode("utf-16-be"),
    "cp1252": CSV.encode("cp1252"),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "semicolons": FRAME.to_csv(index=False, sep=";"),
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "separator hint": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "header case and spaces": CSV.replace("text,label", " Text , LABEL"),
    "blank rows": "\n" + CSV.replace("NA,code\n", "\nNA,code\n,\n  \n") + "\n\n",
    "title": 'Survey, "autumn"\n\n' + CSV,
    "title that is a column's name": "Text,\n" + CSV,
    "title with an open quote": '"Best reviews\n' + CSV,
    "title with a stray quote": '"Best" reviews\n' + CSV,
    "doubled carriage returns": CSV.replace("\n", "\r\r\n"),
    "spaces after separators": CSV.replace(",code", ", code").replace(",label", ", label"),
    "utf-32": CSV.encode("utf-32"),
    "index column": FRAME.to_csv(),
    "trailing separators": CSV.replace("code\n", "code,,\n"),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("flags", [(), ("--text", "text", "--label", "label")])
def test_csv_variants(read, variant, flags):
    assert read(VARIANTS[variant], *flags) == ROWS


def test_other_formats(read, tmp_path):
    lines = [json.dumps({"Label": label, "text": text or None}) for text, label in ROWS]
    assert read("\n\n".join(lines), name="in.JSONL") == ROWS
    FRAME.to_parquet(tmp_path / "in.parquet")
    assert [record[:2] for record in records(tmp_path / "in.parquet")] == ROWS
    with pd.ExcelWriter(tmp_path / "in.xlsx", engine="openpyxl") as book:
        pd.DataFrame([["About this survey", "2026"]]).to_excel(book, sheet_name="Notes")
        FRAME.replace({"1": 1}).to_excel(book, sheet_name="Data", startrow=3, startcol=1)
        book.sheets["Data"]["A1"] = "A title"
    assert [record[:2] for record in records(tmp_path / "in.xlsx")] == ROWS
    with pd.ExcelWriter(tmp_path / "in.xlsx", mode="a", engine="openpyxl") as book:
        FRAME[:2].to_excel(book, sheet_name="More")
    with pytest.raises(ValueError, match="--sheet"):
        records(tmp_path / "in.xlsx")
    assert len(records(tmp_path / "in.xlsx", "--sheet", "more")) == 2


def test_tsv_with_no_header_and_no_quoting(read):
    content = 'pos\t"Great" film, really\nneg\t5" of snow\n'
    expected = [('"Great" film, really', "pos"), ('5" of snow', "neg")]
    assert read(content, "--text", "2", "--label", "1", name="in.tsv") == expected


def test_a_number_is_a_position(read):
    assert read("ice,1\nsnow,2\n", "--text", "1", "--label", "2") == [("ice", "1"), ("snow", "2")]


def test_data_is_not_taken_for_the_header(read):
    chat = pd.DataFrame({"type": ["text", "image"] * 3, "text": list("abcdef")}).to_csv()
    assert read(chat, "--text", "text", labels=False) == list("abcdef")
    table = "id,type,remark\n1,question,ice\n2,review,snow\n3,praise,rain\n"
    for title in ("", "Review,,\n", "Review\n", "Document,Survey 2026,\n"):
        assert read(title + table, "--text", "remark", labels=False) == ["ice", "snow", "rain"]
        with pytest.raises(ValueError, match="'id', 'type', 'remark'|title.*--separator"):
            read(title + table, labels=False)


def test_quotes_that_may_meet_by_chance_are_an_error(read):
    with pytest.raises(ValueError, match="line 2 may join lines, or be text. Pass --quotes"):
        read('text\tlabel\n"ice\ta\nsnow\tb\n5"\ta\n', name="in.tsv")


def test_a_list_read_as_prose_gets_a_hint(read):
    with pytest.warns(UserWarning, match="5 lines gave 1 sentences.*`lines`"):
        read("cold pond\n" * 5, name="in.txt", labels=False)


def test_json_lines_keep_to_one_key(read):
    with pytest.raises(ValueError, match="line 2: there is no column 'note'"):
        read('{"note": "ice"}\n{"id": 5}', name="in.jsonl", labels=False)


def test_one_column(read):
    assert read('text\nice, snow\n""\n"a; b"\n', labels=False) == ["ice, snow", "", "a; b"]
    assert read("ice, snow\nbeans\n", "--text", "1", labels=False) == ["ice, snow", "beans"]


def test_a_late_accent_decides_the_encoding(read):
    content = ("plain words\n" * 200_000 + "café").encode("cp1252")
    assert read(content, "--lines", name="in.txt", labels=False)[-1] == "café"
    assert read("мир".encode("cp1251"), "--lines", "--encoding", "cp1251", labels=False) == ["мир"]


def test_prose_in_blocks_equals_prose_at_once(read, monkeypatch):
    prose = "Geese flew south\r\nearly. Ice covered Walden Pond.\r\n\r\n" * 30
    monkeypatch.setattr(_file, "_BLOCK", 100)
    assert read(prose, name="in.txt", labels=False) == split_sentences(prose)


def test_standard_input(monkeypatch):
    for content in (CSV, FRAME.to_json(orient="records", lines=True)):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
        assert [record[:2] for record in records("-", "--text", "text")] == ROWS


def test_a_folder_of_classes(tmp_path):
    for name, encoding in [("b/1.txt", "utf-16"), ("a/deep/2", "cp1252"), ("a/.DS_Store", "utf-8")]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("café", encoding)
    assert [record[:2] for record in records(tmp_path)] == [("café", "a"), ("café", "b")]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("a;b\n1;2\n", "in.csv", "choose a column with --text. The columns are 'a', 'b'"),
        ("Text,TEXT,label\na,b,c\n", "in.csv", "2 of the columns"),
        ("text,label\nice, snow,cold\n", "in.csv", "line 2 has 3 fields"),
        ('text,label\n"ice,a\nsnow,b\n', "in.csv", "line 2 has an unmatched quote"),
        ("first words\nmore words\n", "in.csv", "--text 1, if there is no header"),
        ("text,label\n", "in.csv", "no texts"),
        ("", "in.csv", "no rows"),
        ("text,label\na,b\n".encode("utf-16-le"), "in.csv", "--encoding utf-16-le"),
        (b"text,label\na,b\n\x81,c", "in.csv", "line 3 is not cp1252 text"),
        (
            "id,remark,kind\n1,ice,\n2,snow,message\n3,rain,call\n",
            "in.csv",
            "'id', 'remark', 'kind'",
        ),
        ("remark\nice\ntext\nsnow\n", "in.csv", "columns are 'remark'"),
        ('text\tlabel\n"a\nb"\tc\n"cut sho', "in.tsv", "line 4 has an unmatched quote"),
        ('label\ttext\nc\tice\nc\t"cut sho', "in.tsv", "line 3 .* ends inside it"),
        ('[{"text": "a", "label": 1}, {"text": "b", "label": 1}', "in.json", "cut.* item 3"),
        ('[{"text": "a", "label": 1}] more', "in.json", "not JSON, at item 2"),
        (gzip.compress(CSV.encode(), mtime=0)[:-9], "in.csv.gz", "truncated or damaged"),
        ("", "in.tar.gz", ".tar files are not read"),
        ('{"text": "a", "label": 1}\n{"text": ', "in.jsonl", "line 2 is not JSON"),
        ('{"text": ["a"], "label": 1}', "in.jsonl", "line 1: a cell holds"),
        ("no workbook", "in.xlsx", "not a workbook"),
        ("no table", "in.parquet", "in.parquet"),
        ("Some prose here.", "in.txt", "no labels"),
    ],
)
def test_an_ambiguous_or_damaged_file_names_the_cause(read, content, name, message):
    with pytest.raises(ValueError, match=message):
        read(content, name=name)


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed_tables(read, ending, module):
    assert read(module.compress(CSV.encode("utf-16")), name=f"in.csv.{ending}") == ROWS
    array = FRAME.to_json(orient="records").encode()
    assert read(module.compress(array), name=f"in.json.{ending}") == ROWS


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_of_any_length(read, indent):
    items = [{"text": f"ice ], {i}" * (1 + 90_000 * (i == 7))} for i in range(30_000)]
    content = json.dumps([*items, {"text": float("nan")}], indent=indent)
    assert read(content, name="in.json", labels=False) == [item["text"] for item in items] + [""]


def test_a_folder_of_parquet_parts(tmp_path):
    for i in range(12):
        (tmp_path / f"label={i // 11}").mkdir(exist_ok=True)
        part = tmp_path / f"label={i // 11}" / f"part.{i}.parquet"
        pd.DataFrame({"text": [f"ice {i}"]}).to_parquet(part)
    (tmp_path / "_SUCCESS").touch()
    assert [r[:2] for r in records(tmp_path)] == [(f"ice {i}", str(i // 11)) for i in range(12)]
    (tmp_path / "notes.txt").write_text("Not a part.")
    with pytest.raises(ValueError, match="notes.txt"):
        records(tmp_path)


def test_two_separators_need_the_flag(read):
    content = "1;ice, thin\n2;snow, deep\n"
    with pytest.raises(ValueError, match="',' and ';' fit. Pass --separator"):
        read(content, "--text", "2", labels=False)
    assert read(content, "--text", "2", "--separator", ";", labels=False) == [
        "ice, thin",
        "snow, deep",
    ]
    assert read(content, "--text", "1", "--separator", "none", labels=False) == content.splitlines()


def test_quoting_is_not_switched_off_midway(read):
    content = 'text\n"two\nlines"\n"Ice" is thin\n'
    with pytest.raises(ValueError, match="line 4 has an unmatched quote.*--quotes off"):
        read(content, labels=False)
    assert read(content, "--quotes", "off", labels=False) == content.splitlines()[1:]


def test_a_quote_that_never_closes_is_text_in_unquoted_tsv(read):
    assert read('text\tlabel\n"ice\ta\nsnow\tb', name="in.tsv") == [('"ice', "a"), ("snow", "b")]


@pytest.mark.parametrize(
    ("content", "texts", "warning"),
    [
        ("text\nice\n  \nsnow\n", ["ice", "snow"], "blank rows.*: line 3"),
        ("Survey\nid,text\n1,ice\n", ["ice"], "title.*: line 1"),
        ("id,text,n\n1,thin\nice,4\n2,snow,5\n", ["thin", "4", "snow"], "lack.*: line 2, line 3"),
        (b"text\ncaf\xe9\n", ["café"], "cp1252"),
    ],
)
def test_no_row_is_skipped_or_changed_without_a_word(read, content, texts, warning):
    with pytest.warns(UserWarning, match=warning):
        assert read(content, labels=False) == texts


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("id,text\n1,thin\rice\n2,snow\n", []),
        ('id,text\r\n1,"thin\rice"\r\n2,snow\r\n', []),
        ("1,thin\rice\n \n2,snow\n", ["--text", "2"]),
        ("thin\rice\nsnow\n", ["--lines"]),
    ],
)
def test_a_bare_carriage_return_stays_in_its_cell(read, content, flags):
    assert read(content, *flags, labels=False) == ["thin\rice", "snow"]


def test_workbook_cells_without_a_value_are_named(tmp_path):
    book = openpyxl.Workbook()
    for cell in ("text", "ice", "#REF!", "snow", "=A2"):
        book.active.append([cell])
    book.save(tmp_path / "in.xlsx")
    with pytest.warns(UserWarning, match="row [35]") as caught:
        records(tmp_path / "in.xlsx", labels=False)
    said = "\n".join(str(warning.message) for warning in caught)
    assert "#REF!: row 3" in said
    assert "never calculated are empty: row 5." in said


@pytest.mark.parametrize("size", range(40, 64, 2))
def test_the_encoding_is_that_of_the_head(read, monkeypatch, size):
    monkeypatch.setattr(_decoding, "_HEAD_BYTES", size)
    texts = ["é😊", "上 ice", "мир!"] * 9
    for encoding in ("utf-8", "utf-16"):
        assert read("\n".join(texts).encode(encoding), "--lines", labels=False) == texts
    with pytest.raises(ValueError, match="line 28 is not utf-8 text.* Pass --encoding"):
        read("\n".join(texts).encode() + b"\ncaf\xe9", "--lines", labels=False)
