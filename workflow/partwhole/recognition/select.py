"""Choosing among the findings of a scan's segmentations."""

from partwhole.recognition.judge import Finding

NEAR_FIT = 3.0  # in tolerances
GAP_SLACK = 1.1  # some piece of some model nearly fits any scan, so a near fit needs a code as good as any


def select(findings: list[Finding]) -> Finding:
    """The best that fits, or nearly fits. Otherwise the likeliest segmentation's."""
    first, last = findings[0], findings[-1]
    best_gap = first.similar.gaps[0]
    fitting = [each for each in findings if each.misfit() <= 1] or [
        each
        for each in findings
        if each.misfit() <= NEAR_FIT and each.refined.hypotheses.gaps[0] <= GAP_SLACK * best_gap
    ]
    if fitting:
        return min(fitting, key=Finding.cost)._replace(trusted=True)
    return last if last.similar.gaps[0] < best_gap / 2 else first
