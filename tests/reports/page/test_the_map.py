"""Points, names and keys on the map, the layout on a phone, and accessibility."""

import json
import subprocess
import tarfile
from itertools import combinations
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from corpus import feedback_map, labelled, offline_map, rated_map
from playwright.sync_api import expect

TEXTS, _ = labelled(300)


@pytest.fixture(scope="module")
def bank(banking77):
    return offline_map(random_state=0).fit(banking77[1][0])


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("axe")
    subprocess.run(["npm", "pack", "--silent", "axe-core@4.14.1"], cwd=folder, check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        return archive.extractfile("package/axe.min.js").read().decode()


def under(places, box):
    return ((places > box[:2]) & (places < box[2:])).all(axis=1)


def names(reader, kind=""):
    return [
        " ".join(text.split())
        for text in reader.page.locator(f"#names div{kind}").all_text_contents()
    ]


def test_every_theme_is_named_and_names_keep_off_each_other_and_other_points(reader, bank):
    reader.open(bank).see_map()
    frame, places, boxes = bank.to_frame(), reader.places(bank.points_), reader.boxes("#names div")
    assert names(reader) == bank.themes_["name"].tolist()
    strays = [
        frame["theme_name"][under(places, box)] != name
        for name, box in zip(names(reader), boxes, strict=True)
    ]
    assert sum(map(sum, strays)) < len(frame) * (0.05 if reader.is_phone else 0.005)
    assert np.mean([under(places, box) for box in boxes], axis=1).sum() < (
        0.1 if reader.is_phone else 0.03
    )
    for a, b in combinations(boxes, 2):
        assert (np.maximum(a[:2], b[:2]) >= np.minimum(a[2:], b[2:])).any()
    first = names(reader)[0]
    reader.press_at(boxes[0].reshape(2, 2).mean(axis=0))
    assert reader.chips() == [first]

    reader.press("#chips [data-key=clear]")
    reader.page.fill("#search", "card")
    expect(reader.page.locator(".chip")).to_contain_text("card")
    boxes = reader.see_map().boxes("#names div")
    hits = reader.places(bank.points_)[frame["text"].str.contains("card", case=False)]
    assert not any(under(hits, box).any() for box in boxes)


def test_zooming_shows_topics_and_then_finer_ones_and_only_the_user_moves_the_view(reader, bank):
    def camera():
        reader.page.wait_for_timeout(400)
        return json.loads(
            parse_qs(urlsplit(reader.page.evaluate("location.href")).fragment)["camera"][0]
        )

    reader.open(bank).press("#zoom-in")
    assert names(reader, ".topic")
    assert not names(reader, ".theme")
    reader.press("#zoom-in")
    assert names(reader, ".detail") or reader.is_phone
    centre = camera()[:2]
    reader.press("#tab-topics")
    for step in ("tr.topic .name >> nth=3", "#choice .item", "#zoom-in"):
        reader.press(step)
    assert camera() == [*centre, 8]


@pytest.mark.parametrize("size", [(740, 360), (911, 420)])
def test_the_map_is_tall_enough_on_a_low_screen(reader, size):
    reader.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    _, top, _, bottom = reader.open(rated_map()[0]).see_map().box("#dots")
    assert 270 < bottom - top < size[1]
    assert reader.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_long_legend_says_that_there_is_more(reader):
    reader.open(rated_map()[0], columns={"shop": [f"s{i % 33}" for i in range(300)]}, label="shop")
    assert reader.page.locator("#legend .entry").count() == 20
    reader.press("#legend .more")
    assert reader.page.locator("#legend .entry").count() == 33


def test_a_point_has_a_tip_that_goes_with_it_and_opens_in_sight(reader):
    found, columns = rated_map()
    page, row = (
        reader.open(found, columns=columns, label="stars").see_map().page,
        found.points_[:, 0].argmax(),
    )
    place = reader.places(found.points_)[row]
    page.mouse.move(*map(float, place))
    expect(page.locator("#tip")).to_contain_text(f"stars: {columns['stars'][row]}")
    page.press("#dots", "0")
    expect(page.locator("#tip")).to_be_hidden()
    reader.press_at(place)
    expect(page.locator(".whole .passage")).to_have_text(TEXTS[row])
    expect(page.locator("#text .item").first).to_contain_text(
        found.similar(TEXTS[row])["text"].iloc[1]
    )
    screen = [page.viewport_size["width"], page.viewport_size["height"]]
    for part in ("#chips", ".whole", "[data-key=back]"):
        assert (reader.box(part)[:2] >= 0).all()
        assert (reader.box(part)[2:] <= screen).all()


def test_the_keys_are_shown_and_enter_opens_the_ringed_text_of_the_choice(reader):
    found, _ = rated_map()
    page, lone = reader.open(found).page, found.themes_["name"][1]
    reader.press("#legend .entry", lone)
    whole = reader.see_map().picture()
    page.press("#dots", "ArrowLeft")
    assert reader.picture() != whole
    expect(page.locator("#keys")).to_be_visible()
    assert page.get_attribute("#ring", "d")
    page.press("#dots", "0")
    assert reader.picture() == whole
    page.keyboard.press("Enter")
    expect(page.locator("dd").first).to_have_text(lone)
    expect(page.locator("[data-key=back]")).to_be_focused()


def test_unusual_texts_and_duplicates(reader):
    found = offline_map(random_state=0).fit([*TEXTS, "Zebras juggle flaming xylophones near reef"])
    reader.open(found).press("#tab-unusual")
    expect(reader.page.locator("#overview .item").first).to_contain_text("Zebras")
    reader.press("#tab-duplicates")
    reader.page.fill("#search", "zebras")
    reader.expect_count(1)
    expect(reader.page.locator("#overview .item")).to_have_count(0)
    reader.page.fill("#search", "")
    reader.press("#overview .item")
    assert (
        reader.downloaded()["text"].tolist()
        == found.to_frame().query("duplicate_group == 0")["text"].tolist()
    )


def test_one_text(reader):
    reader.open(offline_map().fit(["One pond."])).page.press("#dots", "Enter")
    expect(reader.page.locator(".passage")).to_have_text("One pond.")


def test_axe_finds_no_serious_fault(reader, axe):
    found, table = feedback_map()
    page = reader.open(
        found, columns=table[["stars", "day", "plan"]], label="stars", date="day", by="plan"
    ).page
    page.evaluate(f"() => {{ {axe} }}")
    for step in ("#tab-themes", "tr.theme .name", "#choice summary", "#choice .item"):
        reader.press(step)
        faults = page.evaluate("axe.run({ preload: false })")["violations"]
        serious = [f for f in faults if f["impact"] in ("serious", "critical")]
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in serious] == []
