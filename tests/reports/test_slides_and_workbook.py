"""The files that are sent, as python-pptx, openpyxl and LibreOffice read them."""

import copy
import io
import os
import re
import shutil
import subprocess
from itertools import combinations
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import openpyxl
import pandas as pd
import pytest
from corpus import THINGS, feedback_map, offline_map
from pptx import Presentation

from dgtext import plotting
from dgtext.cli import main
from dgtext.io._workbook import WRAPPED, write_workbook

HOSTILE = {"Food": "=1+1", "Staff": "{=SUM(A1)} <b>&\x07", "Wifi": "http://a.example $x^$"}


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def send(found, table, *flags):
    found.save("p.dgtext")
    table[["text", "stars", "day"]].to_csv("in.csv", index=False)
    own = ["--model=p.dgtext", "--label=stars", "--date=day", "--slides=s.pptx", "--table=t.xlsx"]
    assert main(["map", "in.csv", "-q", *own, *flags]) == 0
    return Presentation("s.pptx")


def words_of(slide):
    return "\n".join(shape.text_frame.text for shape in slide.shapes if shape.has_text_frame)


def charts_of(deck):
    return [shape.chart for slide in deck.slides for shape in slide.shapes if shape.has_chart]


def test_the_summary_says_what_to_fix_and_each_answer_has_its_slide(capsys):
    found, table = feedback_map()
    deck = send(found, table)
    titles = [slide.shapes.title.text for slide in deck.slides]
    assert titles[:5] == [
        *("What 600 texts say", "Fix first: Staff", "People complain most of Food"),
        *("People praise Staff most", "Complaints about Staff cost most: 0.39 stars"),
    ]
    means = table.groupby("day")["stars"].mean()
    assert (
        f"The average rating: {means.iloc[0]:.2f} in 2024-01, and {means.iloc[-1]:.2f} in 2024-08"
        in titles
    )
    reason = capsys.readouterr().out.splitlines()[0].removeprefix("Fix first: Staff. ")
    assert reason in words_of(deck.slides[1])
    bars = charts_of(deck)[0].plots[0]
    for series, opinion, sign in zip(bars.series, ("complaint", "praise"), (-1, 1), strict=True):
        assert series.values == pytest.approx(
            [*sign * (table[[*bars.categories]] == opinion).mean()]
        )


def test_the_data_behind_each_chart_is_what_it_shows_and_is_no_formula():
    found, table = feedback_map()
    deck = send(copy.deepcopy(found).rename(themes=HOSTILE), table)
    for chart in charts_of(deck):
        sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active
        assert not [c for row in sheet for c in row if c.data_type == "f" or c.hyperlink]
        for series in chart.plots[0].series:
            [cells] = series._element.xpath("(c:val|c:yVal)//c:f/text()")
            stored = [cell.value for [cell] in sheet[cells.partition("!")[2].replace("$", "")]]
            assert stored == pytest.approx(series.values)
    assert "=1+1" in charts_of(deck)[0].plots[0].categories
    book = openpyxl.load_workbook("t.xlsx")
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


@pytest.mark.parametrize("unit", ["text", "passage"])
def test_the_workbook_is_ready_for_a_pivot_table(unit):
    table = feedback_map()[1][:200]
    send(offline_map(themes=THINGS, unit=unit).fit(table["text"]), table)
    sheets = pd.read_excel("t.xlsx", None)
    texts = sheets["texts" if unit == "text" else "whole texts"]
    for theme in THINGS:
        assert texts[theme].tolist() == (table[theme] != "").tolist()
        assert texts[f"{theme}: complaint"].tolist() == (table[theme] == "complaint").tolist()
    shares = sheets["opinions"].query("opinion == 'praise'").set_index("name")["share"]
    assert shares["Wifi"] == pytest.approx(texts["Wifi: praise"].mean())
    assert sheets["effects"]["name"][0] == "Staff"


def converted(name, kind):
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice is not on PATH.")
    profile = f"-env:UserInstallation=file://{os.getcwd()}/profile"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", kind, name], check=True)


def test_libreoffice_opens_both_and_no_words_leave_the_slide_or_meet():
    found, table = feedback_map()
    long = {
        "Staff": "STAFF WHO WORK AT THE DESK, " * 6,
        "Food": "Food and all that goes with it " * 5,
    }
    send(copy.deepcopy(found).rename(themes=long), table, f"--title={'A long title. ' * 30}")
    converted("t.xlsx", "csv")
    assert pd.read_csv("t.csv")["text"].tolist() == table["text"].tolist()
    converted("s.pptx", "pdf")
    listing = subprocess.run(["pdftotext", "-bbox", "s.pdf", "-"], capture_output=True, text=True)
    pages = listing.stdout.split("<page")[1:]
    assert len(pages) == len(Presentation("s.pptx").slides) > 8
    for page in pages:
        boxes = np.array(
            re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)"', page), float
        )
        assert (boxes.min() > 20, boxes[:, 2].max() < 945, boxes[:, 3].max() < 530) == (True,) * 3
        for a, b in combinations(boxes, 2):
            assert (np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])).min() < 5


@pytest.mark.parametrize("texts", [["One pond."], ["", "Awful soup.", "N/A"], ["ok"] * 30])
def test_a_tiny_file_has_slides(texts):
    columns = {"stars": [1.0] * len(texts), "day": ["2024-01-01"] * len(texts)}
    offline_map().fit(texts).to_slides("s.pptx", columns=columns, label="stars", date="day")
    assert "unchecked" in words_of(Presentation("s.pptx").slides[1])


def test_the_plots_show_the_same_figures():
    found, table = feedback_map()
    found = copy.deepcopy(found).rename(themes={"Wifi": "$x^$"})
    shares = (table[[*THINGS]] == "complaint").mean().sort_values(ascending=False)
    bars = plotting.plot_opinions(found).containers[0]
    assert [-bar.get_width() for bar in bars] == pytest.approx(shares.tolist())
    dots = plotting.plot_costs(found, table["stars"], table["day"]).collections[0].get_offsets()
    effects = found.effects(table["stars"], table["day"]).query("opinion == 'complaint'")
    assert sorted(dots[:, 1]) == pytest.approx(sorted(effects["effect"]))
    line = plotting.plot_shares(found, table["day"]).lines[0]
    assert line.get_ydata() == pytest.approx(
        [*(table["Food"] == "complaint").groupby(table["day"]).mean()]
    )
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()
    with pytest.raises(ValueError, match="two periods"):
        plotting.plot_shares(found, ["2024-01-01"] * 600)


def test_a_row_is_as_tall_as_its_wrapped_text():
    table = {"text": ["Short.", "word " * 40, "a\nb", "word " * 4000]}
    write_workbook(Path("a.xlsx"), {"s": table}, {"s": {"text": WRAPPED}})
    rows = openpyxl.load_workbook("a.xlsx")["s"].row_dimensions
    assert [rows[number].height for number in range(2, 6)] == [15, 60, 30, 409]


def test_the_deck_lists_its_notes_master_and_its_layouts_are_as_wide_as_its_slides():
    deck = send(*feedback_map())
    names = [child.tag.partition("}")[2] for child in deck.element]
    assert names[:3] == ["sldMasterIdLst", "notesMasterIdLst", "sldIdLst"]
    [link] = deck.element[1][0].attrib.values()
    assert deck.part.related_part(link) is deck.notes_master.part
    assert "type" not in deck.element.sldSz.attrib
    for part in (deck.slide_master, *deck.slide_layouts):
        margins = [(one.left, deck.slide_width - one.left - one.width) for one in part.shapes]
        assert np.min(margins, axis=0) / deck.slide_width == pytest.approx([0.05, 0.05], abs=0.01)
