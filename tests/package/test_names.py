"""Names in the source: each public class has its own, and an engine's stays in its folders."""

import ast
from collections import defaultdict

import pytest

from xgcd.model.engines import ENGINES
from xgcd.tb.lib.sources import SOURCES, SUBPACKAGES

FILES = [
    file.relative_to(SOURCES)
    for folder in SUBPACKAGES
    for file in sorted((SOURCES / folder).rglob("*.py"))
]


def tree(file):
    return ast.parse((SOURCES / file).read_bytes())


def is_engine_name(node):
    return isinstance(node, ast.Constant) and node.value in list(ENGINES)


def switches(module):
    """The lines that compare with an engine's name, match on one, or look one up in a table."""
    for node in ast.walk(module):
        if isinstance(node, ast.Compare | ast.MatchValue):
            found = any(map(is_engine_name, ast.walk(node)))
        else:
            found = isinstance(node, ast.Dict) and any(map(is_engine_name, node.keys))
        if found:
            yield node.lineno


def test_no_two_public_classes_share_a_name():
    homes = defaultdict(list)
    for file in FILES:
        for node in tree(file).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(str(file))
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def test_nothing_outside_an_engines_folders_switches_on_its_name():
    shared = [file for file in FILES if file.parts[1] not in ENGINES]
    assert [f"{file}:{line}" for file in shared for line in switches(tree(file))] == []


@pytest.mark.parametrize(
    "source",
    [
        "engine == 'pm'",
        "engine not in ('sict', 'poly')",
        "{'jump': 1}[engine]",
        "match engine:\n    case 'vdf': pass",
    ],
)
def test_each_way_to_switch_is_seen(source):
    assert list(switches(ast.parse(source)))
