import ast
import re
import subprocess
import sys
from pathlib import Path

import f3hw

PACKAGE = Path(f3hw.__file__).parent
# A module may import from its own level and from earlier ones.
LEVELS = [
    ["arrays", "errors", "files", "limits", "migrations", "names", "options", "progress", "templates"],
    ["numerics"],
    ["fuzzy", "data"],
    ["models"],
    ["training", "circuit"],
    ["targets"],
    ["compile", "tools"],
    ["backends"],
    ["documents"],
    ["verification"],
    ["boards"],
    ["report"],
    ["studies"],
    ["api"],
    ["cli", "__main__", "__init__"],
]
LEVEL_OF = {name: level for level, names in enumerate(LEVELS) for name in names}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("f3hw"):
            yield from (f"{node.module}.{alias.name}".split(".")[1] for alias in node.names)


def test_imports_run_one_way():
    upward = [
        (path.relative_to(PACKAGE), name)
        for path in PACKAGE.rglob("*.py")
        for name in imported_by(path)
        if LEVEL_OF.get(name, 0) > LEVEL_OF[path.relative_to(PACKAGE).parts[0].removesuffix(".py")]
    ]
    assert upward == []


def test_help_loads_no_heavy_library():
    code = "import sys, f3hw.cli; f3hw.cli.main(['--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "build" in loaded
    assert not {"numpy", "numba", "sklearn", "matplotlib", "amaranth"} & set(loaded)


def test_every_public_name_loads_and_is_documented():
    assert [name for name in f3hw.__all__ if not getattr(f3hw, name).__doc__] == []


def test_a_users_type_checker_sees_the_real_types(tmp_path):
    calls = ["build('a', 'b').core", "train('a')", "quantize('a')", "verify('a')", "F3NNRegressor()", "biuld"]
    (tmp_path / "user.py").write_text("import f3hw\n" + "".join(f"reveal_type(f3hw.{call})\n" for call in calls))
    command = [sys.executable, "-m", "mypy", "--ignore-missing-imports", "user.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    expected = ["Core", "Model", "FixedModel", "Verification", "F3NNRegressor"]
    assert re.findall(r'Revealed type is "f3hw[\w.]*\.(\w+)"', said) == expected
    assert 'has no attribute "biuld"' in said


def test_every_module_has_a_level_and_none_is_imported_by_a_string():
    paths = list(PACKAGE.rglob("*.py"))
    assert {path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in paths} == LEVEL_OF.keys()
    assert [path for path in paths if re.search("import_module|__import__", path.read_text(encoding="utf-8"))] == []
