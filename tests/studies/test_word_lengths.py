from pathlib import Path

import pytest
from distributed import LocalCluster

import f3hw

SMALL = {
    "hidden": 3,
    "generations": 2,
    "seeds": 2,
    "neurons": "jk-trigonometric",
    "word_lengths": "5,9",
    "effort": 0.05,
}


@pytest.fixture(scope="module")
def local(table, tmp_path_factory):
    return f3hw.study(table, tmp_path_factory.mktemp("study"), **SMALL)


def test_the_study_has_its_three_parts(local):
    assert set(local.files) == {"word_lengths.csv", "sources.csv", "front.csv", "study.html"}
    errors = {(row["bits"], row["rounding"]): row["mse"] for row in local.tables["word_lengths"] if row["seed"] == 0}
    assert len(errors) == 6 and errors[9, "nearest"] < errors[5, "nearest"] < errors[5, "truncate"]
    assert all(row["mse"] <= row["budget"] ** 2 for row in local.tables["front"])


def test_theory_predicts_the_measured_error_of_signals(local):
    rows = [row for row in local.tables["sources"] if row["bits"] == 9 and row["source"] != "weights"]
    assert len(rows) == 6 and all(row["measured"] == pytest.approx(row["predicted"], rel=0.35) for row in rows)


def test_a_study_resumes(local, table):
    first, *others = sorted(Path(local.folder, ".f3hw-trials").glob("*/[0-9a-f]*.json"))
    written = [path.stat().st_mtime_ns for path in others]
    first.unlink()
    assert f3hw.study(table, local.folder, **SMALL).tables == local.tables
    assert first.exists() and [path.stat().st_mtime_ns for path in others] == written


def test_a_dask_cluster_gives_the_same_results(local, table, tmp_path):
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert f3hw.study(table, tmp_path, scheduler=cluster.scheduler_address, **SMALL).tables == local.tables
        assert cluster.scheduler.n_tasks >= 8
