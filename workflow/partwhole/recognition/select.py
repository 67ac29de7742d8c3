"""From the findings to a verdict."""

from typing import Literal, NamedTuple

from partwhole.recognition import rules
from partwhole.recognition.copies import are_copies
from partwhole.recognition.criteria import Criteria
from partwhole.recognition.index import ModelIndex
from partwhole.recognition.judge import MAX_FITTING, Candidate, Finding
from partwhole.recognition.propose import Hypotheses

Verdict = Literal["verified", "ambiguous", "none"]

NEAR_FITNESS = 0.8
GAP_SLACK = 1.1  # some piece of some model nearly fits any scan, so a near fit needs a code as good as any
SURE_GAP = 0.08  # a fit whose codes differ more may be a piece of another model, so the search goes on
WHOLE_OUTLINE = 0.1  # nor need it go on, if no more of the scan's outline is unexplained


class Recognition(NamedTuple):
    verdict: Verdict
    candidates: list[Candidate]  # each model that was judged, best first
    leaders: list[Candidate]  # the best, with its copies and rivals; or a near fit; or none
    rivals: list[Candidate]  # the leaders of another shape than the first
    similar: Hypotheses
    doubt: str | None = None  # why the first leader is not verified, rivals aside
    leaders_vote: bool = True  # for the order of the other models

    def is_verified(self, model: int) -> bool:
        return self.verdict == "verified" and any(each.model == model for each in self.leaders)

    def is_conclusive(self) -> bool:
        """Whether no other segmentation could explain the scan better."""
        if self.verdict == "none":
            return False
        best = self.leaders[0]
        is_whole = rules.unexplained(best.evidence) < WHOLE_OUTLINE
        return (best.gap < SURE_GAP and (is_whole or not self.doubt)) or (is_whole and not self.doubt)


def select(findings: list[Finding], index: ModelIndex, criteria: Criteria) -> Recognition:
    pooled = [(candidate, finding.similar) for finding in findings for candidate in finding.candidates]
    pooled.sort(key=lambda pair: pair[0].cost)
    by_model: dict[int, Candidate] = {}
    for candidate, _ in pooled:
        by_model.setdefault(candidate.model, candidate)
    candidates = list(by_model.values())
    first, last = findings[0].similar, findings[-1].similar
    by_codes = last if last.gaps[0] < first.gaps[0] / 2 else first

    def has_good_code(candidate: Candidate) -> bool:
        return criteria.scales is not None or candidate.gap <= GAP_SLACK * first.gaps[0]

    if any(each.fits for each in candidates):
        found = _among_fits(candidates, pooled[0][1], index, criteria)
        is_telling = found.verdict == "verified" or has_good_code(found.leaders[0])
        return found if is_telling else found._replace(similar=by_codes, leaders_vote=False)
    for candidate, similar in pooled:
        if candidate.evidence.residuals.fitness >= NEAR_FITNESS and has_good_code(candidate):
            return Recognition("none", candidates, [candidate], [], similar)
    return Recognition("none", candidates, [], [], by_codes)


def _among_fits(
    candidates: list[Candidate], similar: Hypotheses, index: ModelIndex, criteria: Criteria
) -> Recognition:
    if not candidates[0].fits:  # it is far nearer than any that does
        fitting = [each for each in candidates if each.fits]
        return Recognition("ambiguous", candidates, [candidates[0], *fitting], fitting, similar)
    tied = [each for each in candidates if each.fits and each.cost < candidates[0].cost + rules.RIVAL_MARGIN]
    standing = [
        each
        for each in tied
        if not any(rules.outline_rules_out(each.evidence, other.evidence, other.seen) for other in tied)
    ]
    # Of those that the evidence cannot part, the likeliest is the one that the scan leaves least of unseen.
    alike = [each for each in standing if each.cost < standing[0].cost + rules.SAME_COST]
    best = min(alike, key=lambda each: _area(each, index)) if len(alike) > 1 else alike[0]
    others = [each for each in standing if each is not best]
    rivals = [each for each in others if not are_copies(best, each, index, criteria)]
    doubt = rules.doubt(best.evidence, best.seen, best.coverage, size_counts=criteria.scales is not None)
    if sum(each.fits for each in candidates) > MAX_FITTING and not doubt:
        doubt = "so many models fit that not all were tried"
    return Recognition(
        "ambiguous" if rivals or doubt else "verified", candidates, [best, *others], rivals, similar, doubt
    )


def _area(candidate: Candidate, index: ModelIndex) -> float:
    """Of the whole model, in the scan's units."""
    return (
        index.surface(candidate.model).mesh().area()
        * (candidate.segment.radius / candidate.placed.scale()) ** 2
    )
