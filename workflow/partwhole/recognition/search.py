"""The search, a step a line."""

from partwhole.recognition.clean import clean
from partwhole.recognition.index import ModelIndex
from partwhole.recognition.judge import Finding, judge
from partwhole.recognition.propose import propose
from partwhole.recognition.register import register
from partwhole.recognition.segment import segmentations
from partwhole.recognition.select import select
from partwhole.shapes.scan import Scan


def recognise(scan: Scan, index: ModelIndex) -> Finding:
    """Try the cheap explanation first, and wider ones only while nothing fits."""
    points, findings = clean(scan), []
    for segment in segmentations(points):
        proposal = propose(segment, index, scan.size_counts)
        refined = register(segment, proposal.possible, index.surfels, scan.size_counts)
        findings.append(judge(segment, proposal, refined))
        if findings[-1].is_conclusive():
            break
    return select(findings)
