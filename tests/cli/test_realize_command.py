from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

from dgtext.cli import main

CLEAN = "u,v,distance\n007,NA,1.5\nNA,=é,2\n007,=é,2.5\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(table, flags="", name="edges.csv", fixed=None):
        Path(name).write_text(table, "utf-8") if table else None
        if fixed:
            Path("fixed.csv").write_text(fixed, "utf-8")
            flags += " --fixed fixed.csv"
        if not main(f"realize {name} -k 2 -o points.csv {flags}".split()):
            return pd.read_csv("points.csv", index_col="vertex", keep_default_na=False)
        return None

    return run


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        "Survey of May\n\n Distance ;V;U;Note\n1,5;NA;007;x\n\n2;=é;NA;\n2,50;=é;007;\n",
        "source\ttarget\tlower\tupper\n007\tNA\t1.5\t1.5\nNA\t=é\t2\t2\n007\t=é\t2.5\t2.5\n"
        "NA\t007\t\t\n",
        "u,v,distance,weight\n007,NA,1.5,1\nNA,=é,2,4\n007,=é,2.5,1\n007,NA,9,0\n",
    ],
)
def test_a_triangle_in_many_spellings(run, table):
    points = run(table)
    assert [*points.index] == ["007", "NA", "'=é"]
    assert_allclose(pdist(points), [1.5, 2.5, 2], atol=1e-4)


@pytest.mark.parametrize("ending", ["parquet", "xlsx", "json", "txt"])
def test_other_formats(run, ending):
    expected = run(CLEAN.replace("=", ""))
    table, name = pd.read_csv("edges.csv", dtype={"u": str}, keep_default_na=False), f"e.{ending}"
    if ending == "json":
        table.to_json(name, orient="records")
    else:
        getattr(table, {"xlsx": "to_excel", "txt": "to_csv"}.get(ending, "to_parquet"))(name)
    assert run(None, name=name).equals(expected)


def test_fixed_points_and_the_report(run, capsys):
    table = "u,v,distance\na,p,5\nb,p,5\nc,p,5\na,b,6.5\n"
    points = run(table, fixed="Y,Name,X,note\n0,a,0,\n0,b,6,roof\n8,c,0,\n")
    assert_allclose(points.loc["p"], [3, 4], atol=1e-4)
    lines = capsys.readouterr().out.splitlines()
    assert lines[1] == "Mean error 0.125, largest 0.5"
    assert lines[2].startswith("Not exact")
    assert lines[4].split() == ["0.5", "6", "6.5", "(a,", "b),", "line", "5"]


@pytest.mark.parametrize(
    ("table", "fixed", "message"),
    [
        ("a,b,c\n1,2,3\n", None, "needs a column 'u'"),
        ("u,v,weight\n1,2,3\n", None, "no column 'distance'"),
        ("u,v,distance\n", None, "no rows"),
        ("u,v,distance,U\n1,2,3,4\n", None, "two columns"),
        ("u,v,distance,upper\n1,2,3,4\n", None, "both distances and bounds"),
        ("u,v,distance\na,b,1\nb,c,\n", None, "line 3 has no distance"),
        ("u,v,distance\na,b,1 m\n", None, "line 2 has the distance '1 m'"),
        ("u;v;distance\na;b;1,250\nb;c;900\n", None, "decimals or thousands"),
        ("u,v,lower,upper\na,b,1,2\nb,c,3,2\n", None, "line 3: the edge (b, c) has the bounds"),
        ("u,v,distance\na,a,1\n", None, "(a, a) joins a vertex to itself"),
        (CLEAN, "vertex,x,y,z\nNA,0,0,0\n", "2 coordinates are wanted"),
        (CLEAN, "vertex,x,y\n7,0,0\n", "such as '7', has an edge"),
        (CLEAN, "vertex,x,y\nNA,0,0\nNA,0,1\n", "second, different point"),
    ],
)
def test_errors_name_the_cause(run, capsys, table, fixed, message):
    assert run(table, fixed=fixed) is None
    assert message in capsys.readouterr().err
    assert not Path("points.csv").exists()


@pytest.mark.parametrize(("one", "other"), [("2", "2.0"), ("CA", "Ca"), ("7", "007")])
def test_names_that_look_alike_get_a_warning(run, capsys, one, other):
    assert len(run(f"u,v,lower,upper\na,{one},1,NA\n{other},a,1,2\n")) == 3
    assert f"'{one}' and '{other}' are read as two vertices" in capsys.readouterr().err
