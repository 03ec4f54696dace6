"""How many cases the figures rest on."""

from modelacc_gui.metrics.sample import Sample
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import Scope


@question("Counting the events", quick=True)
def events_in(ask: Asker, scope: Scope, positive: str) -> tuple[float, float]:
    """The cases of the positive class and of the other, each counted once whatever its weight."""
    rows = restricted(ask, scope)
    cases = Sample(len(rows), counts=rows.sample.counts)
    is_positive = rows.codes == rows.classes.index(positive)
    if rows.sample.weights is None:
        events = cases.total_of(is_positive)
        return events, len(rows) - events
    has_weight = rows.sample.weights > 0
    return cases.total_of(is_positive & has_weight), cases.total_of(~is_positive & has_weight)
