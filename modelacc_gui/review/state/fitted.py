"""What a review fitted on its rows, and keeps for other data. Saved as it is: rename nothing."""

from msgspec import Struct

from modelacc_gui.metrics.repairs.fits import Fit
from modelacc_gui.review.state.records import ScoreReading, ThresholdChoice


class FittedRows(Struct, frozen=True):
    """Enough to know the rows again, at the head of a file that has grown."""

    source: str
    count: int
    digest: str


class KeptFit(Struct, frozen=True):
    fit: Fit
    rows: FittedRows


class KeptCutoff(Struct, frozen=True):
    level: float
    cutoff: float
    rows: FittedRows


class KeptAbstention(Struct, frozen=True):
    """The confidence that a goal for accuracy gave."""

    goal: float
    assured: bool
    below: float


class Fitted(Struct, frozen=True, omit_defaults=True):
    """One model's. It holds only while the scores are read in this way, for this class."""

    reading: ScoreReading | None = None
    positive: str | None = None
    recalibration: KeptFit | None = None
    conformal: KeptCutoff | None = None
    abstention: KeptAbstention | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.recalibration or self.conformal or self.abstention)


class Outline(Struct, frozen=True):
    """What else it takes to decide new rows without the review's own data."""

    models: dict[str, str]
    """Each one's name, with that of the file's own model that it is or comes from."""
    classes: tuple[str, ...]
    positive: str | None
    thresholds: tuple[ThresholdChoice, ...]
    """Those that nobody chose, and so are not among the decided ones."""
