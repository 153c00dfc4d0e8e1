"""Each press in the workbench does what it shows, on a desktop and on a phone."""

import shutil
import uuid

import pandas as pd
import pytest
from benches import Bench
from browsers import SCREENS, watched_page
from browsing import Reader
from chats import ChatServer, coded
from corpus import THINGS, feedback, feedback_map
from playwright.sync_api import expect

from dgtext import load

PATIENCE = {"timeout": 120_000}
# The page sees no draft of the themes until the test lets it.
WITHHOLD_DRAFT = """() => {
  const read = Response.prototype.json;
  Response.prototype.json = async function () {
    const answer = await read.call(this);
    if (answer.job && !window.showsDraft) answer.job.draft = null;
    return answer;
  };
}"""


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    """One server serves every test. Its folder has more projects than a first screen once held."""
    folder = tmp_path_factory.mktemp("projects")
    feedback_map()[0].save(folder / "first.dgtext")
    for number in range(14):
        shutil.copy(folder / "first.dgtext", folder / f"copy {number}.dgtext")
    with Bench(folder) as bench:
        yield bench


@pytest.fixture(params=SCREENS)
def user(request, browsers, bench):
    with watched_page(browsers, request.param, 30_000) as (page, _):
        bench.post("close")
        expect.set_options(timeout=30_000)
        yield Reader(page, None, request.param.endswith("phone"))
        expect.set_options(timeout=5000)


@pytest.fixture(scope="module")
def long_file():
    """Its map takes long enough to be cancelled."""
    return feedback(12_000)[["text"]].to_csv(index=False)


def open_project(user, bench, screen):
    shutil.copy(bench.folder / "first.dgtext", bench.folder / "own.dgtext")
    user.page.goto(bench.address)
    user.press(".projects button", "own.dgtext")
    user.press("#screens button", screen)
    return user.page


def give(page, path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    page.set_input_files("input[type=file] >> nth=-1", path)


def settled(page, bench):
    """Return the project's edits, once all are saved."""
    expect(page.locator("#saving")).to_have_text("Saved")
    return bench.get("coding")["bench"]


def is_in_sight(user, selector):
    top = user.box(selector)[1]
    return user.box("#bar")[3] <= top < user.page.viewport_size["height"]


def test_one_press_answers_one_text_and_nothing_is_hidden(user, bench):
    page = open_project(user, bench, "Review")
    first = page.inner_text(".within mark")
    page.set_viewport_size({"width": page.viewport_size["width"], "height": 420})
    assert user.box(".card .actions")[1] >= user.boxes(".card .toggle")[:, 3].max()
    user.press_twice("[data-key=confirm]")
    assert settled(page, bench)["nReviewed"] == 1
    assert is_in_sight(user, ".within mark")

    user.press("[data-key=skip]")
    page.keyboard.press("Enter")
    expect(page.locator("#screen")).to_contain_text("2 passages reviewed")
    settled(page, bench)
    for n_left in (1, 0):
        user.press("#undo")
        expect(page.locator("#screen")).to_contain_text(f"{n_left} passage")
        page.wait_for_timeout(400)
    expect(page.locator(".within mark")).to_have_text(first)

    user.press("#screens button", "Check")
    page.wait_for_selector("[data-key=confirm]")
    for count in (1, 2):
        user.press_twice("[data-key=confirm]")
        expect(page.locator("#screen")).to_contain_text(f"{count} checked")
        assert settled(page, bench)["nChecked"] == count
        assert is_in_sight(user, ".card .reading")
        page.wait_for_timeout(500)
    user.press("#undo")
    expect(page.locator("#screen")).to_contain_text("1 checked")
    page.wait_for_selector("[data-key=confirm]")
    page.keyboard.press("Enter")
    expect(page.locator("#screen")).to_contain_text("2 checked")

    settled(page, bench)
    user.press("#screens button", "Themes")
    user.press("#undo")
    expect(page.locator("#redo")).to_be_visible()
    user.press("#screens button", "Check")
    user.press("[data-key=confirm]")
    expect(page.locator("#screen")).to_contain_text("2 checked")


def test_the_check_names_the_least_reliable_theme(user, bench):
    page = open_project(user, bench, "Check")
    names = {theme["id"]: theme["name"] for theme in bench.get("coding")["themes"]}
    for _ in range(2):
        edits = []
        for item in bench.get("sample")["items"]:
            words = THINGS | {"Wifi": ["wifi"]}  # The person takes nothing else for it.
            yes = [
                key for key in item["asked"] if any(w in item["text"] for w in words[names[key]])
            ]
            no = [key for key in item["asked"] if key not in yes]
            edits.append({"type": "check", "row": item["row"], "yes": yes, "no": no})
        bench.post("edit", edits=edits)
    expect(page.locator("#least-reliable")).to_contain_text("The least reliable theme is Wifi")


def test_themes_are_pasted_described_put_under_a_parent_and_deleted_once(user, bench):
    page = open_project(user, bench, "Themes")
    user.press("[data-key=paste]")
    page.fill("#dialog textarea", "Meals > Food: what we ate\nNoise")
    expect(page.locator("#preview li")).to_have_text(
        ["changed Meals > Food what we ate", "new Noise"]
    )
    expect(page.locator("#preview")).to_contain_text("These stay too: Staff")
    user.press("#dialog [type=submit]")
    expect(page.locator("#themes .parent")).to_contain_text("Meals")
    user.press("[aria-label='Edit Food']")
    expect(page.locator("#dialog [name=description]")).to_have_value("what we ate")
    page.fill("#dialog [name=description]", "dishes")
    page.fill("#dialog [name=parent]", "Table")
    user.press("#dialog [type=submit]")
    expect(page.locator("#themes .parent")).to_contain_text("Table")
    assert "dishes" in settled(page, bench)["descriptions"]

    user.press_twice("[aria-label='Delete Wifi']")
    expect(page.locator("[aria-label='Delete Wifi']")).to_have_count(0)
    settled(page, bench)
    assert bench.sizes().keys() == {"Food", "Staff", "Parking", "Noise"}
    user.press("[aria-label='Review Noise']")
    expect(page.locator("#screen")).to_contain_text("at this theme's boundary")
    page.wait_for_selector(".within mark")


def test_a_language_model_is_asked_only_once_it_is_named_and_can_be_withdrawn(user, bench):
    page = open_project(user, bench, "Review")
    with ChatServer(lambda request: coded(request, {"Food": "praise"})) as server:
        user.press("[data-key=llm]")
        page.locator("#dialog [name=budget]").evaluate("field => { field.value = ''; }")
        for name, value in {"model": uuid.uuid4().hex, "url": server.url, "budget": "6"}.items():
            page.fill(f"#dialog [name={name}]", value)
        expect(page.locator("#dialog .warning")).to_contain_text("up to 6 texts")
        expect(page.locator("#dialog .warning")).to_contain_text(server.url)
        assert server.requests == []
        user.press("#dialog [type=submit]")
        expect(page.locator("#screen")).to_contain_text("judged 6 of these 600", **PATIENCE)
    user.press("[data-key=withdraw]")
    expect(page.locator("#screen")).not_to_contain_text("judged 6")


def test_a_frame_and_its_coded_texts_are_loaded(user, bench, tmp_path):
    page, table = open_project(user, bench, "Themes"), feedback_map()[1].head(40)
    user.press("[data-key=load]")
    give(page, tmp_path / "frame.csv", "Net,Code,Label,Owner\nAll,1,Odd,Ann\nAll,2,Even,Bea\n")
    user.press("#dialog [type=submit]")
    expect(page.locator("#themes li")).to_have_count(3)
    expect(page.locator("#remarks")).to_contain_text("not used: ['Owner']")
    for codes, said in ((3, "coded.csv, line 2 has '3', which is no theme"), (2, "")):
        user.press("[data-key=load]")
        page.select_option("#dialog [name=kind]", "coded")
        give(page, tmp_path / "coded.csv", table[["text"]].assign(code=codes).to_csv(index=False))
        user.press("#dialog [type=submit]")
        expect(page.locator("#remarks .problem")).to_contain_text([said] * bool(said))
    expect(page.locator("#undo")).to_have_attribute("title", "Undo the coded texts")
    assert load(bench.folder / "own.dgtext").themes_of()["Even"].head(40).all()


def test_start_shows_every_columns_role_and_a_cancelled_fit_leaves_nothing(user, bench, tmp_path):
    page, name = user.page, f"visits {user.is_chromium} {user.is_phone}"
    page.goto(bench.address)
    expect(page.locator(".projects button", has_text="copy")).to_have_count(14)
    for file, content in (("logo.png", b"\x89PNG\r\n\0\0"), ("logo.csv", b"\x89PNG\r\n\0\0\0")):
        give(page, tmp_path / file, content)
        expect(page.locator(".problem")).to_contain_text(f"{file}: ")
        assert "--" not in page.inner_text("#start")
        user.press("[data-key=cancel]")
        page.wait_for_selector(".drop")
    give(
        page, tmp_path / "ids.csv", "id,mail\n" + "".join(f"R_{i},a{i}@b.org\n" for i in range(40))
    )
    expect(page.locator("#start")).to_contain_text("No column seems to hold texts")
    page.select_option("[aria-label='Role of id']", "texts")
    user.press("[type=submit]", "Find the themes")
    expect(page.locator("#start .problem")).to_contain_text("'id' holds numbers or ids")
    user.press("[data-key=cancel]")
    page.wait_for_selector(".drop")

    liked, rows = feedback(200, seed=1)["text"], feedback(200)
    score = "How was your visit, from 1 to 5?"
    columns = {
        "Q_RecaptchaScore": (rows["stars"] / 9).round(1),
        "liked": liked,
        "disliked": rows["text"],
    }
    columns |= {score: rows["stars"].round().clip(1, 5), "day": rows["day"], "plan": rows["plan"]}
    give(page, tmp_path / f"{name}.csv", pd.DataFrame(columns).to_csv(index=False))
    expect(page.locator("#roles li").nth(1)).to_contain_text(liked[0][:30])
    roles = page.locator("#roles select").evaluate_all("all => all.map((menu) => menu.value)")
    assert roles == ["", "texts", "texts", "score", "date", ""]
    page.select_option("[aria-label='Role of plan']", "by")
    user.press("[type=submit]", "Find the themes")
    page.wait_for_selector(".heat", **PATIENCE)

    user.press("[data-key=settings]")
    page.fill("#dialog [name=since]", "1999")
    user.press("#dialog [type=submit]")
    expect(page.locator("#dialog .problem")).to_contain_text("“Since” needs some texts before 1999")
    page.fill("#dialog [name=since]", "2024-06-01")
    user.press("#dialog [type=submit]")
    expect(page.locator(".answer.changes")).to_contain_text("since 2024-06-01")

    for screen, questions in (("Review", "liked”."), ("Check", "“liked”, and then “disliked”.")):
        user.press("#screens button", screen)
        expect(page.locator(".card")).to_contain_text(questions)


def test_a_double_click_on_cancel_keeps_the_file(user, bench, tmp_path, long_file):
    page = user.page
    page.goto(bench.address)
    give(page, tmp_path / "long.csv", long_file)
    user.press("[type=submit]", "Find the themes")
    page.wait_for_selector("#progress")
    user.press_twice("[data-key=cancel]")
    expect(page.locator("#roles")).to_be_visible()
    assert bench.post("cancel", kind="job") == {}
    assert bench.get("status")["upload"]["name"] == "long.csv"


def test_a_press_on_cancel_counts_though_the_draft_comes_during_it(
    user, bench, tmp_path, long_file
):
    page = user.page
    page.goto(bench.address)
    page.evaluate(WITHHOLD_DRAFT)
    give(page, tmp_path / "long.csv", long_file)
    user.press("[type=submit]", "Find the themes")
    page.wait_for_selector("#progress")
    with user.holding("[data-key=cancel]"):
        page.evaluate("window.showsDraft = true")
        page.wait_for_selector("#draft figure")
    expect(page.locator("#roles")).to_be_visible()


def test_a_press_on_the_bar_counts_though_the_page_is_drawn_during_it(user, bench):
    page = open_project(user, bench, "Themes")
    wifi = next(theme["id"] for theme in bench.get("coding")["themes"] if theme["name"] == "Wifi")
    with user.holding("[data-key='screen key-points']"):
        bench.post("edit", edits=[{"type": "delete", "theme": wifi}])
        expect(page.locator("[aria-label='Delete Wifi']")).to_have_count(0)
    expect(page.locator("body")).to_have_attribute("data-screen", "key-points")

    with user.holding("#undo span"):
        page.wait_for_timeout(1000)  # The page looks at the status at least once in that time.
    expect(page.locator("#redo")).to_be_visible()
