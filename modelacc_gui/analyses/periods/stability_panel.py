"""The judged rows against the development sample: the PSI, and the bands that moved."""

from itertools import pairwise

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.periods.checks import how_far
from modelacc_gui.analyses.periods.drift_panels import (
    PSI_METHOD,
    bins_axis,
    chance_of,
    independent_share,
    moved_grids,
    moved_json,
    movement_of,
    paired_bars,
    shown_edges,
)
from modelacc_gui.analyses.periods.monitoring import moved_columns
from modelacc_gui.analyses.periods.reference import (
    against_part,
    chosen_part,
    reference_name,
    reference_parts,
    reference_scope,
)
from modelacc_gui.analyses.periods.stability import (
    Distributions,
    against_reference,
    as_one_period,
    counted_in,
)
from modelacc_gui.errors import Unavailable, use
from modelacc_gui.metrics.arrays import Floats, ratio, tally
from modelacc_gui.metrics.diagnosis.drift import index_terms
from modelacc_gui.metrics.diagnosis.lasting import SIZEABLE_PSI
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.scores.banding import Banding, banding_of, bands_in
from modelacc_gui.review.scores.one_class import scores_of
from modelacc_gui.review.state.review import ModelOnRows, Review, Scope
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.tasks.scoring import rule_of
from modelacc_gui.views.findings import SURE, Finding, showing
from modelacc_gui.views.formatting import number, number_cell, percent, percent_cell
from modelacc_gui.views.marks import Axis, floats
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Panel, as_options
from modelacc_gui.views.plain_data import Json
from modelacc_gui.wording import digits

_NO_REFERENCE = "No part of the split is known to be the development sample."
_ONLY_ASSUMED = (
    "Overfitting alone can move a model's outputs from its training rows, so this is a finding "
    "only once they are named as the reference."
)
_SIZEABLE_TERM = SIZEABLE_PSI / 5
"""What one band must add to the PSI to be said to have moved."""


class Shift(Struct, frozen=True, kw_only=True):
    """One band's share of the rows, in the reference and in the judged rows."""

    name: str
    reference_share: float
    share: float
    psi: float
    """What it adds to the PSI."""

    @property
    def change(self) -> float:
        return self.share - self.reference_share


def _shifts(names: list[str], before: Floats, after: Floats) -> list[Shift]:
    terms = index_terms(before, after)
    return [
        Shift(
            name=name,
            reference_share=float(before[place] / before.sum()),
            share=float(after[place] / after.sum()),
            psi=float(terms[place]),
        )
        for place, name in enumerate(names)
    ]


def _reference(review: Review) -> Scope:
    reference = reference_scope(review)
    if reference is None:
        raise Unavailable(_NO_REFERENCE, use("{reference_part}"))
    return reference


def judged_against_reference(ask: Asker, review: Review, model: str) -> Distributions:
    judged = ask(as_one_period(review.scope))
    return ask(against_reference(judged, rule_of(ask, review, model), _reference(review)))


def _bin_names(ask: Asker, review: Review, found: Distributions) -> list[str]:
    if found.classes:
        return list(found.classes)
    edges = shown_edges(ask, review, found)
    ends = ("up to", "over") if edges[0] <= edges[-1] else ("from", "under")
    inner = [" to ".join(digits(end, 3) for end in sorted(pair)) for pair in pairwise(edges)]
    return [f"{ends[0]} {digits(edges[0], 3)}", *inner, f"{ends[1]} {digits(edges[-1], 3)}"]


def _decile_shifts(ask: Asker, review: Review) -> list[Shift]:
    found = judged_against_reference(ask, review, review.model)
    return _shifts(_bin_names(ask, review, found), found.reference, found.bins[0])


@question("Seeing which bands moved")
def _own_shifts(ask: Asker, judged: ModelOnRows, reference: Scope, banding: Banding) -> list[Shift]:
    """Riskiest first. A band that only one side has still counts."""
    counts: dict[str, Floats] = {}
    risks: dict[str, float] = {}
    for side, own in enumerate((judged.within(reference), judged)):
        placed = ask(bands_in(own, banding))
        size = len(placed.names)
        rows = counted_in(ask(as_one_period(own.scope)), placed.codes, size)[0]
        means = ratio(tally(placed.codes, size, scores_of(ask, own)), tally(placed.codes, size))
        for code in np.flatnonzero(rows).tolist():
            counts.setdefault(placed.names[code], np.zeros(2))[side] = rows[code]
            risks.setdefault(placed.names[code], means[code])
    names = sorted(counts, key=lambda name: -risks[name])
    before, after = np.transpose([counts[name] for name in names])
    return _shifts(names, before, after)


def _band_shifts(ask: Asker, review: Review) -> list[Shift]:
    """Those of the user's edges or grades, if there are any."""
    if not review.data.traits.has_threshold or not review.one_class(review.model).has_scores:
        return []
    banding = banding_of(ask, review, review.model)
    if not banding.is_own:
        return []
    return ask(_own_shifts(review.one_class(review.model), _reference(review), banding))


def _is_sure(ask: Asker, review: Review) -> bool:
    found = judged_against_reference(ask, review, review.model)
    worth = independent_share(ask, review, ask(as_one_period(review.scope)))
    return found.psi[0] > SIZEABLE_PSI and chance_of(found, 0, worth) <= SURE


def _moved_sentence(shifts: list[Shift]) -> str:
    """The band that grew by the most, and the one that shrank by the most."""
    moves = []
    for verb, sign in (("grew", 1), ("shrank", -1)):
        own = [each for each in shifts if sign * each.change > 0]
        for most in sorted(own, key=lambda each: -each.psi)[:1]:
            moves.append(
                f"'{most.name}' {verb} from {percent(most.reference_share)} to "
                f"{percent(most.share)}"
            )
    return f"As a share of the rows, {', and '.join(moves)}." if moves else ""


def _grid(shifts: list[Shift], title: str, reference: str, is_sure: bool) -> Grid:
    rows = []
    for each in shifts:
        moved = ""
        if is_sure and each.psi >= _SIZEABLE_TERM:
            moved = "grew" if each.change > 0 else "shrank"
        shares = (percent_cell(each.reference_share), percent_cell(each.share))
        rows.append([Cell(each.name), *shares, number_cell(each.psi), Cell(moved, color="warning")])
    total = number_cell(sum(each.psi for each in shifts))
    rows.append([Cell("Total"), Cell(""), Cell(""), total, Cell("")])
    columns = ("Band", f"Share of {reference}", "Share of judged", "Adds to PSI", "Moved")
    return Grid(columns, rows, title, essential=len(columns))


def _moved(ask: Asker, review: Review) -> dict[str, float]:
    judged = ask(as_one_period(review.scope))
    return ask(moved_columns(judged, 0, 0, ask(as_one_period(_reference(review)))))


def _show(ask: Asker, review: Review) -> Panel:
    found = judged_against_reference(ask, review, review.model)
    judged = ask(as_one_period(review.scope))
    reference = reference_name(review)
    own = _band_shifts(ask, review)
    deciles = _decile_shifts(ask, review)
    is_sure = _is_sure(ask, review)
    grids = [_grid(deciles, "By class" if found.classes else "By decile", reference, is_sure)]
    if own:
        grids.insert(0, _grid(own, "By band", reference, is_sure))
    movement = movement_of(found, 0, independent_share(ask, review, judged))
    answer = f"Against {reference}, the outputs of '{review.model}' {movement}."
    if is_sure:
        answer += f" {_moved_sentence(own or deciles)}"
    names = (reference, "judged rows")
    shifts = own or deciles
    shares = (
        floats([each.reference_share for each in shifts]),
        floats([each.share for each in shifts]),
    )
    axis = bins_axis(ask, review, found)
    notes = []
    if own:
        axis = Axis.of_names([each.name for each in own], "Band, the riskiest first", flipped=False)
        notes.append("The PSI is that of the deciles. Other bands give another total.")
    if is_sure and chosen_part(review) is None:
        notes.append(_ONLY_ASSUMED)
    return Panel(
        answer=answer,
        plots=(paired_bars(review, axis, names, shares),),
        grids=(*grids, *moved_grids(_moved(ask, review))),
        footnote=" ".join(notes),
    )


def _controls(ask: Asker, review: Review) -> list[Control]:
    split = review.data.split
    chosen = chosen_part(review)
    others = [each for each in (split.in_order if split else ()) if each not in review.judged_parts]
    assumed = reference_name(review.changed(against_part(None)))
    options = (
        (None, f"{assumed} (assumed)" if assumed else "choose…"),
        *as_options(dict.fromkeys(filter(None, [*others, chosen]))),
    )
    return [Choice("Reference", against_part, chosen, options)]


def _shift_json(shift: Shift) -> Json:
    shares = {"reference_share": shift.reference_share, "share": shift.share}
    return {"name": shift.name, **shares, "psi": shift.psi}


def stability_json(ask: Asker, review: Review, model: str) -> Json:
    review = review.changed(ViewSettings.model.to(model))
    try:
        found = judged_against_reference(ask, review, model)
    except Unavailable:
        return {"psi": None, "stability": None}
    own = _band_shifts(ask, review)
    stability = {
        "reference": reference_parts(review),
        "deciles": list(map(_shift_json, _decile_shifts(ask, review))),
        "bands": list(map(_shift_json, own)),
        "bands_psi": sum(each.psi for each in own) if own else None,
        # Only on request, since it reads every column.
        "moved_columns": [] if chosen_part(review) is None else moved_json(_moved(ask, review)),
    }
    return {"psi": found.psi[0], "stability": stability}


def instability(ask: Asker, review: Review, model: str) -> Finding | None:
    review = review.changed(ViewSettings.model.to(model))
    if not _is_sure(ask, review):
        return None
    index = judged_against_reference(ask, review, model).psi[0]
    shifts = _band_shifts(ask, review) or _decile_shifts(ask, review)
    return Finding(
        kind="drift",
        of="population",
        severity="caution",
        title=f"The outputs of {model} {how_far(index)} from {reference_name(review)}",
        evidence=f"Their PSI is {number(index)}, and above {SIZEABLE_PSI:g} matters. "
        f"{_moved_sentence(shifts)} See which columns moved.",
        model=model,
        button="Show the bands",
        action=showing("stability", model),
    )


STABILITY = Analysis("stability", "Stability", _show, _controls, PSI_METHOD)
