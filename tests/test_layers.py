"""Imports point one way."""

import ast
import graphlib

import pytest

from tests.public import ROOT

# A module imports only from its own row and the rows above. docs/architecture.md says why.
LAYERS = [
    "errors version options compute hashing",
    "hmm",
    "text",
    "formats",
    "model",
    "scoring",
    "segmenting",
    "annotating",
    "tagging",
    "loading",
    "tools",
    "api __init__",
    "cli __main__",
]
RANK = {name: rank for rank, row in enumerate(LAYERS) for name in row.split()}
SOURCES = sorted(path.relative_to(ROOT) for path in (ROOT / "hmmtag").rglob("*.py"))


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("path", SOURCES, ids=str)
def test_imports_point_one_way(path):
    own = path.parts[1].removesuffix(".py")
    for package, *rest in imported(ast.parse((ROOT / path).read_bytes())):
        assert package != "hmmtag" or RANK[rest[0]] <= RANK[own]
        assert package != "click" or own == "cli"


def test_no_module_imports_itself_through_others():
    modules = {path.with_suffix("").parts: path for path in SOURCES}
    graph = {
        module: {
            tuple(name[:length])
            for name in imported(ast.parse((ROOT / path).read_bytes()))
            for length in (-1, None)
        }
        & modules.keys()
        for module, path in modules.items()
    }
    assert set(graphlib.TopologicalSorter(graph).static_order()) == set(modules)
