"""Which of a column's codes is the event, which are censored, and which compete with the event."""

from collections.abc import Sequence

from msgspec import Struct

from modelacc_gui.data.conventions import named
from modelacc_gui.data.labels import canonical, polarity
from modelacc_gui.errors import InputError, Remedy, use
from modelacc_gui.wording import and_list, listing

_YES_IS_CENSORED = r"(.* )?(censored|cnsr|alive|survived|event free)( (flag|indicator))?"
_YES_IS_EITHER = r"(.* )?(cens|censor|censoring|censorship)( (flag|indicator|status))?"
"""Well-known data sets use these for both."""
_CENSORED_WORDS = (
    r"(\d )?((right )?censor(ed)?|alive|living|survived|active|ongoing|running|working|retained"
    r"|current|lost( to follow ?up)?|ltfu|withdrawn|withdrew|(no|not) .*|.* free|diseasefree)"
)
_EVENT_WORDS = (
    r"(\d )?(event|dead|death|died|deceased|relapsed?|recurred|recurrence|progress(ed|ion)"
    r"|fail(ed|ure)|churn(ed)?|default(ed)?|uncensored)"
)
_AS_IN_R = {"1", "2"}
"""Its survival package takes 1 as censored and 2 as the event."""


class EventCoding(Struct, frozen=True, kw_only=True):
    column: str
    event: str
    censored: tuple[str, ...]
    competing: tuple[str, ...] = ()

    def __str__(self) -> str:
        parts = [f"'{self.event}' is the event"]
        if self.censored:
            verb = "is" if len(self.censored) == 1 else "are"
            parts.append(f"{listing(self.censored)} {verb} censored")
        if self.competing:
            verb = "competes" if len(self.competing) == 1 else "compete"
            parts.append(f"{listing(self.competing)} {verb} with the event")
        return f"In '{self.column}', {and_list(parts)}."

    @property
    def is_usual(self) -> bool:
        """Whether a yes is the event and a no is censored, as anybody would expect."""
        are_noes = all(polarity(label) is False for label in self.censored)
        return bool(polarity(self.event)) and are_noes and not self.competing


def _spelt(label: str, labels: Sequence[str]) -> str | None:
    wanted = canonical(label).casefold()
    return next((each for each in labels if each.casefold() == wanted), None)


def sounds_censored(label: str) -> bool:
    return polarity(label) is False or named(label, _CENSORED_WORDS)


def sounds_like_an_event(label: str) -> bool:
    return named(label, _EVENT_WORDS)


def _of_yes_or_no(column: str, labels: Sequence[str]) -> str | None:
    if named(column, _YES_IS_EITHER):
        return None
    is_yes = not named(column, _YES_IS_CENSORED)
    found = [label for label in labels if polarity(label) is is_yes]
    if not found:
        return str(int(is_yes))
    return found[0] if len(found) == 1 else None


def _counts_censorings(column: str, labels: Sequence[str]) -> bool:
    """As in a trial's CNSR, where 0 is the event and each reason for censoring has a number."""
    return named(column, _YES_IS_CENSORED) and "0" in labels and all(map(str.isdigit, labels))


def _evident_event(column: str, labels: Sequence[str], censored: Sequence[str]) -> str | None:
    if censored:
        others = [label for label in labels if label not in censored]
    elif all(polarity(label) is not None for label in labels):
        return _of_yes_or_no(column, labels)
    elif named(column, f"{_YES_IS_CENSORED}|{_YES_IS_EITHER}") and labels[0].isdigit():
        return "0" if _counts_censorings(column, labels) else None
    elif set(labels) == _AS_IN_R:
        return "2"
    else:
        others = [label for label in labels if not sounds_censored(label)]
        if len(labels) == len(others) == 2:
            others = list(filter(sounds_like_an_event, labels))
    return others[0] if len(others) == 1 else None


def _named_codes(column: str, labels: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """A file with one code may well lack the other."""
    found = [_spelt(label, labels) for label in wanted]
    for label, spelling in zip(wanted, found, strict=True):
        if spelling is None and len(labels) > 1:
            raise InputError(f"'{label}' is not among the codes of '{column}': {listing(labels)}.")
    return [spelling or canonical(label) for label, spelling in zip(wanted, found, strict=True)]


def coding_of(
    column: str, labels: Sequence[str], event: str | None, censored: Sequence[str]
) -> EventCoding:
    """Settle what was not given, or refuse. `labels` are those that the column holds."""
    if not labels:
        raise InputError(f"The truth column '{column}' is empty in every row.")
    censored = _named_codes(column, labels, censored)
    if event is not None:
        (event,) = _named_codes(column, labels, [event])
    event = event or _evident_event(column, labels, censored)
    if event is None:
        raise InputError(
            f"Nothing says which of {listing(labels)} in '{column}' is the event.",
            Remedy("Name it with {positive}."),
        )
    if event in censored:
        raise InputError(f"'{event}' in '{column}' cannot be both the event and censored.")
    others = [label for label in labels if label != event]
    if not censored:
        are_all = len(others) < 2 or (event == "0" and _counts_censorings(column, labels))
        censored = others if are_all else list(filter(sounds_censored, others))
    if others and not censored:
        raise InputError(
            f"Nothing says which of {listing(others)} in '{column}' is censored.", use("{censored}")
        )
    competing = tuple(label for label in others if label not in censored)
    return EventCoding(column=column, event=event, censored=tuple(censored), competing=competing)


def without_case_variants(labels: Sequence[str]) -> dict[str, str]:
    """Each label's first spelling. A stray "DEAD" must not compete with "dead"."""
    first = {label.casefold(): label for label in reversed(labels)}
    return {label: first[label.casefold()] for label in labels}
