"""Finding methods by name, running their describers, and fitting them."""

import pkgutil
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from partwhole import methods
from partwhole.arrays import Array, Arrays, merged
from partwhole.errors import InputError
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer, Method
from partwhole.settings import Config
from partwhole.shapes.shape import Shape

GROUP = "partwhole.methods"
NOT_METHODS = {"clock", "contract", "registry", "shared"}


@cache
def _loaders() -> dict[str, EntryPoint]:
    """Our own methods, then those that other packages register."""
    ours = [
        module.name for module in pkgutil.iter_modules(methods.__path__) if module.name not in NOT_METHODS
    ]
    found = {name: EntryPoint(name, f"{methods.__name__}.{name}:METHOD", GROUP) for name in ours}
    for entry in entry_points(group=GROUP):
        if found.setdefault(entry.name, entry) != entry or not entry.name.isidentifier():
            raise InputError(
                f"{entry.value}: a method needs a name of its own, like a variable's, not {entry.name}"
            )
    return found


def method_names() -> list[str]:
    return list(_loaders())


def build_method(name: str, config: Config) -> Method:
    method: type[Method] = _loaders()[name].load()
    if method.section != name:
        raise InputError(f"{_loaders()[name].value}: its `section` must be its name, {name}")
    return method.from_config(config)


def describers(method: Method) -> dict[str, Describer]:
    """Every describer that the method rests on, by name; each comes after those it needs."""
    return {part.name: part for part in method.tree() if isinstance(part, Describer)}


def describe_target(method: Method, model: Shape) -> Arrays:
    return _describe(method, lambda describer, shared: describer.describe_target(model, shared))


def describe_query(method: Method, scan: Shape) -> Arrays:
    return _describe(method, lambda describer, shared: describer.describe_query(scan, shared, Clock()))


def _describe(method: Method, work: Callable[[Describer, Arrays], Arrays]) -> Arrays:
    """Run a method's describers in turn, in memory. The workflow makes each of them a job instead."""
    done: dict[str, Arrays] = {}
    for name, describer in describers(method).items():
        done[name] = work(describer, merged(done[part.name] for part in describer.needs()))
    return done[method.describer.name]


class Descriptions(Sequence[Arrays]):
    """A collection's descriptions, which need not all be in memory."""

    @abstractmethod
    def column(self, name: str) -> Array:
        """One array (T, ...) of a name whose shape is the same in each."""


def fit_method(method: Method, targets: Descriptions) -> Arrays:
    """All that the method's `load` needs, for the workflow and for a library alike."""
    return method.fit(targets) | kept_columns(method, targets)


def kept_columns(method: Method, targets: Descriptions) -> Arrays:
    """The part of a fit that only repeats the descriptions, so a library need not store it."""
    return {name: targets.column(name) for name in method.keeps}
