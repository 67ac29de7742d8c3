"""The search, a step a line."""

from partwhole.recognition.clean import clean
from partwhole.recognition.criteria import Criteria
from partwhole.recognition.index import ModelIndex
from partwhole.recognition.judge import judge
from partwhole.recognition.propose import propose
from partwhole.recognition.register import register
from partwhole.recognition.segment import segmentations
from partwhole.recognition.select import Recognition, select
from partwhole.shapes.scan import Scan


def recognise(scan: Scan, index: ModelIndex, criteria: Criteria, whole_only: bool = False) -> Recognition:
    """Try the cheap explanation first, and wider ones only while nothing fits."""
    findings = []
    for segment in segmentations(clean(scan), whole_only):
        proposal = propose(segment, index, criteria.scales)
        refined = register(segment, proposal.possible, index.surfels, criteria.scales is not None)
        findings.append(judge(segment, proposal, refined, index, criteria))
        recognition = select(findings, index, criteria)
        if recognition.is_conclusive():
            break
    return recognition
