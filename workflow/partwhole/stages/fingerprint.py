"""A hash of the code that a job depends on, since Snakemake does not notice edits to imported modules."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import partwhole

ROOT = Path(partwhole.__file__).parent


@cache
def fingerprint(*modules: str) -> str:
    """Changes with the code of these modules and of all they import from partwhole, but not with comments."""
    seen: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        if (module := waiting.pop()) not in seen:
            seen[module], imports = _examine(module)
            waiting += imports
    return hashlib.sha256("".join(sorted(filter(None, seen.values()))).encode()).hexdigest()[:16]


@cache
def _examine(module: str) -> tuple[str, list[str]]:
    """A module's own code, and the names it imports. Nothing, if the name is not one of our modules."""
    package, *parts = module.split(".")
    place = ROOT.joinpath(*parts)
    if package != "partwhole" or not parts:
        return "", []
    if place.is_dir():
        # Templates are code too.
        data = [file.read_text("utf-8") for file in sorted(place.glob("*.html"))]
        source = place / "__init__.py"
    else:
        data, source = [], place.with_suffix(".py")
    if not source.exists():
        return "", []
    tree = ast.parse(source.read_bytes())
    return ast.dump(tree) + "".join(data), list(_imports(tree))


def _imports(tree: ast.AST) -> Iterable[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
