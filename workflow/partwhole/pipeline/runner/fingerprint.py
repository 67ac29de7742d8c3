"""A hash of the code that a job depends on, since Snakemake does not notice edits to imported modules.

Within the pipeline, where one module serves many rules, it follows each definition to those that it uses.
Elsewhere it takes whole modules, and all that they import. Of a library it takes the version.
"""

import ast
import hashlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module, metadata
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

PIPELINE = "partwhole.pipeline."
TEMPLATES = {".html", ".css", ".js", ".csv"}
# These store, check or show things, and change no number.
PLUMBING = {"click", "h5py", "joblib", "jsonschema", "snakemake", "tqdm", "yaml"}


class Use(NamedTuple):
    module: str
    name: str = ""  # of a definition in it; blank for the whole module


@dataclass(frozen=True)
class Code:
    text: str = ""  # without comments and docstrings
    uses: tuple[Use, ...] = ()


@cache
def fingerprint(*roots: str, unused: tuple[str, ...] = ()) -> str:
    """Changes with the roots, each `module` or `module:definition`, and with all that they use.

    `unused` names modules that are imported, but that the job's settings leave idle.
    """
    waiting = [use for root in roots for use in _importing(*root.split(":"))]
    packages = {use.module.partition(".")[0] for use in waiting}
    seen: dict[Use, str] = {}
    while waiting:
        use = waiting.pop()
        if use in seen or use.module in unused:
            continue
        package = use.module.partition(".")[0]
        code = _examine(use) if package in packages else Code(_versions(package))
        seen[use] = code.text
        waiting += code.uses
    return hashlib.sha256("\n".join(sorted(set(seen.values()))).encode()).hexdigest()[:16]


def _importing(module: str, name: str = "") -> list[Use]:
    """What `from module import name` reaches. The name may be that of a module."""
    if not name:
        return [Use(module)]
    return [Use(module, name if module.startswith(PIPELINE) else ""), Use(f"{module}.{name}")]


@cache
def _examine(use: Use) -> Code:
    source = _source(use.module)
    if source is None:
        return Code()
    statements = _statements(source)
    package = use.module if source.name == "__init__.py" else use.module.rpartition(".")[0]
    uses: list[Use] = []
    if use.name:
        statements = [each for each in statements if use.name in _bound_names(each)]
        mentioned = {node.id for node in _nodes(statements) if isinstance(node, ast.Name)}
        uses += [Use(use.module, name) for name in mentioned]
    for node in _nodes(statements):
        uses += _imports(node, package)
    text = "".join(map(ast.dump, statements))
    if source.name == "__init__.py":  # a package's templates are code too
        files = sorted(source.parent.glob("*.*"))
        text += "".join(file.read_text("utf-8") for file in files if file.suffix in TEMPLATES)
    return Code(text, tuple(uses))


@cache
def _source(module: str) -> Path | None:
    """A module's file, found without importing it. None if the name is not a module's."""
    if module == "partwhole":  # its top level only offers the API, which imports everything
        return None
    package, *parts = module.split(".")
    root = Path(import_module(package).__file__ or "")
    if root.name != "__init__.py":  # a lone module
        return None if parts else root
    place = root.parent.joinpath(*parts)
    return next(filter(Path.exists, [place / "__init__.py", place.with_suffix(".py")]), None)


@cache
def _statements(source: Path) -> list[ast.stmt]:
    """A file's top level without docstrings, and with a statement for each name that it imports."""
    tree = ast.parse(source.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            node.body = [each for each in node.body if not _is_docstring(each)]
    statements: list[ast.stmt] = []
    for each in tree.body:
        if isinstance(each, ast.ImportFrom):
            statements += [ast.ImportFrom(each.module, [alias], each.level) for alias in each.names]
        else:
            statements.append(each)
    return statements


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _nodes(statements: list[ast.stmt]) -> Iterator[ast.AST]:
    for statement in statements:
        yield from ast.walk(statement)


@cache
def _bound_names(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    names = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def _imports(node: ast.AST, package: str) -> list[Use]:
    if isinstance(node, ast.Import):
        return [Use(alias.name) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        return [use for alias in node.names for use in _importing(module, alias.name)]
    return []


@cache
def _versions(package: str) -> str:
    """Of the distributions that provide an imported package; blank if it changes no number."""
    if package in PLUMBING or package in sys.stdlib_module_names:
        return ""
    names = sorted(set(_distributions().get(package, [])))
    return " ".join(f"{name}=={metadata.version(name)}" for name in names)


_distributions = cache(metadata.packages_distributions)
