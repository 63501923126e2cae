import ast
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
