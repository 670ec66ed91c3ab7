"""The rules of the architecture page, and the manual's list of limits."""

import ast
import re
from importlib import import_module
from pathlib import Path

import pytest

from belief.budget import LIMITS

ROOT = Path(__file__).parents[1]
PACKAGES = ["belief", "credal", "predictive"]
PUBLIC_FACES = {"belief/__init__.py", "credal/__init__.py", "predictive/public.py"}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("package", PACKAGES)
def test_imports_run_one_way_and_mathematics_imports_no_io(package):
    above = PACKAGES[PACKAGES.index(package) + 1 :]
    for path in (ROOT / package).rglob("*.py"):
        name = path.relative_to(ROOT)
        may_use_io = name.parts[1] == "io" or name.as_posix() in PUBLIC_FACES
        for parts in imports_of(path):
            assert parts[0] not in above, name
            assert may_use_io or not (parts[0] in PACKAGES and parts[1:2] == ["io"]), name


@pytest.mark.parametrize("package", PACKAGES)
def test_public_names_are_documented(package):
    module = import_module(package)
    assert len(set(module.__all__)) == len(module.__all__)
    assert [name for name in module.__all__ if not getattr(module, name).__doc__] == []


def test_the_manual_states_every_limit():
    import_module("predictive.public")
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = dict(re.findall(r"^\| `(\w+)` \| ([\d,]+) ", page, re.M))
    assert stated == {name: f"{limit.default:,}" for name, limit in LIMITS.items()}
