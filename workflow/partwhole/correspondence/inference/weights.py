"""A trained matcher's file. It holds plain arrays, so opening one runs no code."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from partwhole.arrays import Arrays
from partwhole.correspondence.inference.orientation import Target
from partwhole.correspondence.model.matcher import MATCHERS, Matcher
from partwhole.correspondence.model.network import DiffusionNet
from partwhole.correspondence.model.tensors import DEVICE, named_arrays, named_tensors
from partwhole.correspondence.model.upright_classifier import UprightClassifier
from partwhole.correspondence.recipe import Objective, Resolution
from partwhole.errors import InputError
from partwhole.io import store

# Covers the layout, and the network that the numbers fit. A change to either needs a migration.
WEIGHTS_VERSION = 1
CLASSIFIER = "compass"  # the upright classifier's name in the file


@dataclass(frozen=True)
class Weights:
    matcher: Matcher
    classifier: UprightClassifier
    resolution: Resolution
    references: list[Target]  # an upright whole of each group that it was trained on

    def write(self, path: Path) -> None:
        layer = next(name for name, kind in MATCHERS.items() if kind is type(self.matcher))
        settings = vars(self.matcher.objective) | vars(self.resolution)
        about = {"version": WEIGHTS_VERSION, "layer": layer, "references": len(self.references)}
        arrays = named_arrays("network", self.matcher.network.state_dict())
        arrays |= classifier_record(self.classifier)
        for number, reference in enumerate(self.references):
            arrays |= named_arrays(f"references/{number}", reference._asdict())
        halved = {name: array.astype(np.float16) for name, array in arrays.items()}
        store.write(path, {"weights": json.dumps(about | {"correspondence": settings}), **halved})

    @classmethod
    def read(cls, path: Path) -> "Weights":
        arrays = store.read(path)
        if "weights" not in arrays:
            raise InputError(f"{path}: not weights; train some with `snakemake correspondence`")
        about = json.loads(str(arrays["weights"]))
        if about["version"] != WEIGHTS_VERSION:
            raise InputError(f"{path}: made by a newer partwhole; upgrade to open it")
        network = DiffusionNet().to(DEVICE).eval()
        network.load_state_dict(named_tensors("network", arrays))
        return cls(
            MATCHERS[about["layer"]](network, Objective.from_config(about)),
            read_classifier(arrays),
            Resolution.from_config(about),
            [
                Target(**named_tensors(f"references/{number}", arrays))
                for number in range(about["references"])
            ],
        )


def classifier_record(classifier: UprightClassifier) -> Arrays:
    return named_arrays(CLASSIFIER, classifier.state_dict())


def read_classifier(arrays: Arrays) -> UprightClassifier:
    classifier = UprightClassifier().to(DEVICE).eval()
    classifier.load_state_dict(named_tensors(CLASSIFIER, arrays))
    return classifier
