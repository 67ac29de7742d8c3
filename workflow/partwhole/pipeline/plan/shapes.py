"""The shapes of the correspondence benchmark, as the workflow names and pairs them."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from partwhole.correspondence.datasets.benchmark import draws
from partwhole.correspondence.datasets.collection import SPLITS, Member
from partwhole.correspondence.datasets.layouts import find_members
from partwhole.correspondence.recipe import Plan, require_learn
from partwhole.errors import InputError
from partwhole.pipeline.plan.models import safe_key, stamps


class Shapes:
    def __init__(self, folder: Path, plan: Plan) -> None:
        require_learn()
        self.folder, self.kinds = folder, plan.kinds
        self.members = {
            safe_key(member.name, member.name): member for member in find_members(folder.resolve())
        }
        wanted = plan.training_parts, plan.validation_pairs, plan.test_pairs
        self.draws = {
            split: draws([self.members[key] for key in self.keys(split)], count, split == "test")
            for split, count in zip(SPLITS, wanted)
        }

    def keys(self, split: str) -> list[str]:
        return [key for key, member in self.members.items() if member.split == split]

    def needed(self, split: str) -> list[str]:
        """The split's shapes that give parts, of which there must be some."""
        keys = [key for key in self.keys(split) if self.members[key].is_posed and self.wholes_for(key)]
        if not keys:
            raise InputError(
                f"{self.folder}: has no {split} shapes; see docs/correspondence.md for the layouts"
            )
        return keys

    def wholes_for(self, key: str) -> list[str]:
        own = self.members[key]
        alike = (key for key in self.keys(own.split) if self.members[key].group == own.group)
        return [key for key in alike if self.members[key].is_whole]

    def job(self, key: str) -> dict[str, Any]:
        """What a rule must tell the job that makes a shape's parts."""
        member = self.members[key]
        return {
            "member": asdict(member),
            "kinds": self.kinds * self.draws[member.split],
            "watch": stamps(_files(member)),
        }


def _files(member: Member) -> list[Path]:
    of_parts = [file for _, *files in member.parts for file in files]
    return [Path(file) for file in (member.file, member.landmarks, *of_parts) if file]
