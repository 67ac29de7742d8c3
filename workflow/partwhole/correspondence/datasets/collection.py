"""A collection of shapes with ground truth, and its division into training, validation and test shapes."""

import math
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

SPLITS = ("training", "validation", "test")

# One group's poses: a fifth are tested, and two validate if that leaves enough to train on.
POSES_PER_TEST, VALIDATION_POSES, MIN_POSES_TO_VALIDATE = 5, 2, 8
# The shares of the subjects, and of their poses, at which validation and then the test begin.
SUBJECT_SPLITS, POSE_SPLITS = (0.6, 0.8), (0.5, 0.7)
FAUST_SPLITS = 7, 8  # likewise, by person
FAUST_POSES = 10


@dataclass(frozen=True)
class Member:
    """A complete shape."""

    name: str
    file: str
    group: str  # matches make sense within a group
    index: int | None = None  # its place in a file of many shapes
    landmarks: str | None = None  # their file; without one, vertex i is landmark i
    split: str = "training"
    is_whole: bool = True  # parts are matched to it
    is_posed: bool = True  # it gives parts
    # Published parts, each a kind, a mesh and its truth. With any, none are made.
    parts: list[tuple[str, str, str]] = field(default_factory=list)


def by_group(members: list[Member]) -> Iterator[list[Member]]:
    ordered = sorted(members, key=lambda member: member.group)
    return (list(group) for _, group in groupby(ordered, lambda member: member.group))


def held_out(members: list[Member], split: str) -> list[Member]:
    """Held-out shapes of one group: the first is the whole, and the others give the parts."""
    return [
        replace(member, split=split, is_whole=place == 0, is_posed=place > 0 or len(members) == 1)
        for place, member in enumerate(members)
    ]


def split_poses(members: list[Member]) -> list[Member]:
    """One group's poses, rest first. The last fifth is tested against it, and two before those validate."""
    tested = len(members) - math.ceil(len(members) / POSES_PER_TEST)
    trained = tested - VALIDATION_POSES if len(members) >= MIN_POSES_TO_VALIDATE else tested
    return [
        *members[1:trained],
        *held_out(members[trained:tested], "validation"),
        *held_out([members[0], *members[max(tested, 1) :]], "test"),
    ]


def split_bodies(members: list[Member], subjects: list[int], poses: list[int]) -> list[Member]:
    """Subjects in shared poses. No subject is in two splits, and no pose but the first, which is at rest."""
    of_subject, of_pose = _divide(subjects, SUBJECT_SPLITS), _divide(poses, POSE_SPLITS)
    chosen = []
    for member, subject, pose in zip(members, subjects, poses):
        split, at_rest = of_subject[subject], pose == min(poses)
        if split == "training" and of_pose[pose] == split:
            chosen.append(member)
        elif at_rest or of_pose[pose] == split:
            chosen.append(replace(member, split=split, is_whole=at_rest, is_posed=not at_rest))
    return chosen


def _divide(values: list[int], shares: tuple[float, float]) -> dict[int, str]:
    """Each distinct value's split."""
    distinct = sorted(set(values))
    bounds = [share * len(distinct) for share in shares]
    return {value: SPLITS[bisect(bounds, place)] for place, value in enumerate(distinct)}


def split_faust(member: Member) -> Member:
    """As published, people 8 and 9 are the test. Person 7, who there trains, here validates."""
    person, pose = divmod(int(member.name[-3:]), FAUST_POSES)
    split = SPLITS[bisect(FAUST_SPLITS, person)]
    return replace(member, split=split, is_whole=pose == 0)
