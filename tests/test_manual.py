import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

import f3hw
from f3hw import limits
from f3hw.cli import commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def run_example(name, monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("train_and_export", r"Worst error of the circuit: 0\.[012]"),
        ("cosimulate", "from 0% to 100%.*every input code"),
        ("study_quantization", r"12 bits, truncate"),
        ("fpga_flow", r"RMSE 0\.00[0-4].*length_board\.bin"),
        ("harmonic_terms", r"[3-6]\d of 81 rules"),
    ],
)
def test_an_example_runs(name, says, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run_example(name, monkeypatch)
    assert re.search(says, capsys.readouterr().out, re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.stem)
def test_the_python_of_a_page_runs(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run_example("dew_point_table", monkeypatch, "data.csv")
    capsys.readouterr()
    exec("\n".join(blocks(page, "python")), {})
    assert capsys.readouterr().out


def test_the_readme_gets_from_a_table_to_a_bitstream(cli, monkeypatch):
    run_example("dew_point_table", monkeypatch, "data.csv")
    (line,) = re.findall(r"^f3hw (build .*--board.*?)(?:#|$)", "".join(blocks(PAGES[0], "sh")), re.MULTILINE)
    summary = cli(*shlex.split(line), "--effort", 0.1, "--vectors", 5000)
    assert "no mismatch" in summary and len(list(Path("out").glob("*_board.bi?"))) == 1


def test_every_command_in_the_manual_parses():
    lines = [
        line for page in PAGES for text in blocks(page, "sh") for line in re.findall(r"^f3hw (.*)", text, re.MULTILINE)
    ]
    for line in lines:
        command, words = commands, shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context("f3hw", words)
    assert len(lines) > 20


def test_the_manual_names_every_option_function_and_limit():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    leaves = [*commands.commands.values(), *commands.commands["flipflop"].commands.values()]
    flags = {parameter.opts[-1] for leaf in leaves for parameter in leaf.params if parameter.opts[0].startswith("-")}
    assert {flag for flag in flags if not re.search(rf"--(no-)?{flag[2:]}\b", text)} == set()
    assert {name for name in f3hw.__all__ if not re.search(rf"[`.]{name}\b", text)} == set()
    assert all(f"| {limit:,} " in text for limit in (limits.COLUMNS, limits.WEIGHTS, limits.RULES, limits.NODES))


def test_every_link_leads_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))]
    assert links and [link for page, link in links if not (page.parent / link).exists()] == []
