"""The rows and columns of a protocol's matrices."""

from dataclasses import dataclass

from partwhole.arrays import Array
from partwhole.evaluation.measures import Truth


@dataclass(frozen=True)
class Benchmark:
    """Q scans and T targets."""

    models: Array  # (Q,) the key of each scan's model
    paths: Array  # (Q,) that model's file, within the data set
    query_classes: Array  # (Q,)
    face: Array  # (Q,) of the icosahedron
    kind: Array  # (Q,) such as the cut that the scan got
    points: Array  # (Q,)
    triangles: Array  # (Q,)
    partiality: Array  # (Q,) from 0 to 1
    tiny: Array  # (Q,) whether it has too few points to be described
    targets: Array  # (T,) each model's file, within the data set
    target_ids: Array  # (T,) each model's key
    target_classes: Array  # (T,)
    sources: Array | None = None  # (Q,) the column of each scan's own model, if that is searched

    def truth(self) -> Truth:
        return Truth(self.target_classes, self.query_classes, self.sources, self.partiality)

    def query_ids(self) -> list[str]:
        return [f"{key}_{face}" for key, face in zip(self.models, self.face)]
