"""Finding methods by name."""

import pkgutil
from importlib import import_module

from partwhole import methods
from partwhole.methods.contract import Describer, Method
from partwhole.settings import Config

NOT_METHODS = {"clock", "contract", "registry", "shared"}


def method_names() -> list[str]:
    return [
        module.name for module in pkgutil.iter_modules(methods.__path__) if module.name not in NOT_METHODS
    ]


def build_method(name: str, config: Config) -> Method:
    method: type[Method] = import_module(f"{methods.__name__}.{name}").METHOD
    return method.from_config(config)


def describers(method: Method) -> dict[str, Describer]:
    """Every describer that the method rests on, by name; each comes after those it needs."""
    return {part.name: part for part in method.tree() if isinstance(part, Describer)}
