"""Settings declared once, as dataclass fields that carry their default and their JSON Schema."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self, TypeVar

Value = TypeVar("Value")
Config = Mapping[str, Any]

JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", tuple: "array"}


def setting(default: Value, **schema: Any) -> Value:
    """A field read from the config. Keywords are JSON Schema's, such as `minimum`."""
    if isinstance(default, tuple):
        items = {"type": JSON_TYPES[type(default[0])], **schema}
        schema = {"items": items, "minItems": 1, "uniqueItems": True}
    return field(default=default, metadata={"type": JSON_TYPES[type(default)], **schema})


@dataclass(frozen=True)
class Configured:
    """Something built from one section of the config.

    A field is a `setting`, or another Configured that this one builds on, or the config's `seed`.
    """

    section: ClassVar[str]

    @classmethod
    def from_config(cls, config: Config) -> Self:
        values: dict[str, Any] = {}
        for item in fields(cls):
            source = config if item.name == "seed" else config.get(cls.section, {})
            if isinstance(item.default, Configured):
                values[item.name] = item.default.from_config(config)
            elif item.name in source:
                value = source[item.name]
                values[item.name] = tuple(value) if isinstance(value, list) else value
        return cls(**values)

    def parts(self) -> list["Configured"]:
        """What this builds on directly."""
        return [value for value in vars(self).values() if isinstance(value, Configured)]

    def tree(self) -> Iterator["Configured"]:
        """Everything this builds on, then itself."""
        for part in self.parts():
            yield from part.tree()
        yield self

    def to_config(self) -> dict[str, Any]:
        """Just the part of the config that this depends on."""
        config: dict[str, Any] = {}
        for node in self.tree():
            for item in fields(node):
                if item.name == "seed":
                    config["seed"] = getattr(node, item.name)
                elif item.metadata:
                    config.setdefault(node.section, {})[item.name] = getattr(node, item.name)
        return config

    def schemas(self) -> dict[str, dict[str, Any]]:
        """The JSON Schema of each of its own settings."""
        return {item.name: dict(item.metadata) for item in fields(self) if item.metadata}
