import os
import shutil
import signal
from pathlib import Path

import pytest

import f3hw
from f3hw.cli import main
from f3hw.compile.search.word_lengths import WordLengthOptimizer

QUICK = ("--effort", 0.03, "--no-verify", "--no-synth")


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "predict model.json data.csv -o model.json",
        "predict model.json data.csv -o data.csv",
        "predict model.json data.csv -o fixed.json",
        "quantize model.json data.csv --bits 8 -o model.json",
        "quantize model.json data.csv --bits 8 -o other.json",
        "train data.csv -o fixed.json",
        "train data.csv -o data.csv",
    ],
)
def test_no_command_replaces_its_input_or_another_kind_of_file(cli, model, fixed, table, command):
    shutil.copy(table, "data.csv")
    for document, name in ((model, "model.json"), (model, "other.json"), (fixed, "fixed.json")):
        f3hw.save(document, name)
    before = contents()
    assert command.split()[-1] in cli(*command.split(), fails=True)
    assert contents() == before


def test_a_failed_budget_keeps_the_model_and_its_advice_works(cli, table):
    message = cli("build", table, "-o", "out", "--hidden", 1, "--max-rmse", 1e-4, *QUICK, fails=True)
    go_on, as_it_is = message.split("`")[1::2]
    assert f3hw.load("out/unfinished.fixed.json").score.rmse[0] > 1e-4
    cli(*as_it_is.split()[1:], *QUICK[2:])
    cli(*go_on.split()[1:], "--max-rmse", 0.5, *QUICK)
    assert f3hw.load("out/fixed.json").score.rmse[0] <= 0.5 and not list(Path("out").glob("unfinished*"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_the_search_keeps_the_model_and_the_best_circuit(cli, table, monkeypatch, capsys, number):
    monkeypatch.setattr(WordLengthOptimizer, "improve", lambda *_: os.kill(os.getpid(), number))
    assert main(["build", str(table), "-o", "out", "--max-rmse", "0.05", *map(str, QUICK)]) != 0
    assert "go on with" in capsys.readouterr().err
    assert f3hw.load("out/unfinished.fixed.json").signature == f3hw.load("out/model.json").signature


def test_an_unwritable_folder_is_found_before_the_work(cli, table, monkeypatch):
    monkeypatch.setattr("f3hw.training.fitting.fit_model", lambda *_: pytest.fail("it trained"))
    Path("file").touch()
    assert "file" in cli("build", table, "-o", "file/out", fails=True)


def test_a_folder_stays_of_one_piece(cli, table, fixed):
    cli("build", table, "-o", "out", "--hidden", 2, "--bits", 8, "--name", "first", *QUICK[2:])
    earlier = Path("out/model.json").read_bytes()
    cli("export", "out/fixed.json", "-o", "again")
    assert Path("again/first.v").exists()

    f3hw.export(fixed, "out", name="second")
    assert not [*Path("out").glob("first*"), *Path("out").glob("report.html"), *Path("out").glob("model.json")]
    assert Path("out/replaced/model.json").read_bytes() == earlier

    cli("quantize", "out/replaced/model.json", table, "--bits", 6, "-o", "out/fixed.json")
    assert not [*Path("out").glob("*.v"), *Path("out").glob("core.json")]
