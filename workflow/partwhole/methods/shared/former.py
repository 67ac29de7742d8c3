"""Settings that came after libraries of format 1."""

from dataclasses import dataclass
from typing import ClassVar, Self

from partwhole.settings import Config, Configured


@dataclass(frozen=True)
class WithFormerSettings(Configured):
    """A library stores every setting. So a section that gives all but the newer ones is an older library's.

    Its scans and new models must be described as its stored models were, and not by today's defaults.
    """

    former: ClassVar[Config]  # for each newer setting, the value that does as was done before it

    @classmethod
    def from_config(cls, config: Config) -> Self:
        given = config.get(cls.section, {})
        if cls().schemas().keys() - given.keys() == cls.former.keys():
            config = {**config, cls.section: {**given, **cls.former}}
        return super().from_config(config)
