"""A hash of the code that a job depends on, since Snakemake does not notice edits to imported modules."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

TEMPLATES = {".html", ".css", ".js", ".csv"}


@cache
def fingerprint(*modules: str) -> str:
    """Changes with these modules and all that they import from their packages, but not with comments."""
    seen: dict[str, str] = {}
    waiting, packages = list(modules), {module.partition(".")[0] for module in modules}
    while waiting:
        if (module := waiting.pop()) not in seen and module.partition(".")[0] in packages:
            seen[module], imports = _examine(module)
            waiting += imports
    return hashlib.sha256("".join(sorted(filter(None, seen.values()))).encode()).hexdigest()[:16]


@cache
def _examine(module: str) -> tuple[str, list[str]]:
    """A module's own code, and the names it imports. Nothing, if the name is not a module."""
    package, *parts = module.split(".")
    root = Path(import_module(package).__file__ or "")
    if root.name != "__init__.py":  # a lone module
        place = root.with_suffix("")
    elif parts:
        place = root.parent.joinpath(*parts)
    elif package == "partwhole":  # its top level only offers the API, which imports everything
        return "", []
    else:
        place = root.parent
    if place.is_dir():
        # Templates are code too.
        data = [file.read_text("utf-8") for file in sorted(place.glob("*.*")) if file.suffix in TEMPLATES]
        source = place / "__init__.py"
    else:
        data, source = [], place.with_suffix(".py")
    if not source.exists():
        return "", []
    tree = ast.parse(source.read_bytes())
    return ast.dump(tree) + "".join(data), list(
        _imports(tree, module if place.is_dir() else module.rpartition(".")[0])
    )


def _imports(tree: ast.AST, package: str) -> Iterable[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)
