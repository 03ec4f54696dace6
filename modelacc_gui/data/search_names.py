"""What column names mean in the results of searches, learning curves and training logs."""

import re
from collections.abc import Iterable

from modelacc_gui.data import conventions as names

SPLIT_COLUMN = re.compile(r"(?i)(?:user_attrs_)?split\d+_test_(.+)|fold[ _]?\d+()")
PARAMETER_PREFIX = re.compile(r"^(params?[_.](?!(?i:count|total|millions?|m)$)|config/)")
COMPLEXITY = (
    r"(param )?(.* )?(complexity|flexibility|degree|depth|size|df|parameters|params|leaves|nodes"
    r"|estimators|components|features|trees|units|layers|mtry|c)"
)
_LARGER_IS_SIMPLER = (
    r"(.* )?(alpha|lambda|penalty|k( ?values?)?|neighbou?rs|cp|cost complexity|samples (leaf|split)"
    r"|min n|impurity decrease|node size|child (weight|samples)|weight decay|dropout|decay"
    r"|weight fraction leaf|data in leaf|minobsinnode|regulari[sz]ation|smoothing|split gain"
    r"|min (df|count|freq|frequency|split loss|gain to split|info gain|instances per node)"
    r"|min (sum hessian in leaf|data in bin|data per group|cluster size|bucket|split|rows)"
    r"|minsplit|minbucket|mincriterion|loss reduction|lambda l [12]|leaf reg|reg param|path smooth"
    r"|dropout (rate|prob|p)|shrink threshold|variance ?threshold threshold|length scale)"
)
_SIMPLER_AS_A_WHOLE_NAME = (
    r"l [12]( reg)?|reg|bandwidth|span|radius|min (?!lr|learning|delta|epochs|resources).+"
)
"""Within a longer name, or in a log, these words may mean something else."""
_OF_BOOSTED_TREES = r".*\b(xgb\w*|max depth|n estimators|nrounds|min child weight|colsample)\b.*"
KNOWN_PARAMETER = f"{COMPLEXITY}|{_LARGER_IS_SIMPLER}"
_COUNTS_WHAT_IS_KEPT = r".*\b(select\w*|k ?best|best|features?|top|chi|anova|filter)\b.* k"
_ORDERS_NOTHING = r"(.* )?(seed|random state|n jobs|verbose|verbosity|batch size)"
TRAINING_SIZE = (
    r"train(ing)?( set| n| num)? (sizes?|examples|samples|rows)( abs)?|sample size"
    r"|train(ing)?( set| data)? (fraction|frac|ratio|share|percent|percentage|pct)"
    r"|((data|label|subset) )?(fraction|frac)"
    r"|(n|num) train(ing)?( (samples|examples|rows))?|(n|num) (samples|examples|labell?ed)"
    r"|ntrain"
)
COUNT_OF_CASES = (
    r"(n|num|number of|train|training) (?!.*\b(ms|secs?|mins?|minutes|hours)\b).+|episode"
)
"""It may as well count something else, so it is a size only in what is known to be a curve."""
SIZE_OF_ANY_KIND = f"{TRAINING_SIZE}|size|n"
EPOCH_NAME = r"epochs?"
STEP = r"(global )?step|iter(ations?)?|(time )?total timesteps"
TRIAL = r"number|trial( (id|no|num|number|index))?"
BOOKKEEPING = (
    rf"{TRIAL}|{names.ROUND}|iter|n resources|state|status|params|config|[tf][pn]"
    r"|runtime|created|(created|started|finished|ended|completed|updated) at"
    r"|coverage|(best|final|last|stopped|epoch) (epoch|iteration|step|checkpoint)|is best( .+)?"
    r"|epochs (completed|run|trained)"
    r"|.*\b(time|datetime|timestamp|date|duration|seconds|speed|memory|std|sd|se|attrs)\b.*"
)
"""What a search records of each trial, and does not vary."""
SETTING_IN_WORDS = r"(.* )?(optimi[sz]er|kernel|solver|activation|criterion|(hyper)?param(eter)?s?)"
_USUAL_SETTING = (
    rf"{SETTING_IN_WORDS}|{names.MODEL_COLUMN}|lr|eta|batch|((n|num|max) )?epochs|gamma|subsample"
    r"|(.* )?(learning rate|momentum|activation function)|colsample.*|hidden.*|l [12]( reg)?"
)
"""Often tuned, though most say nothing of simplicity."""
_METRICS = (
    *(r"(?<!pr )(?<!prc )au(ro)?c(?! pr)|roc", "prc?|auprc", "f (1|beta)", "mcc", "kappa"),
    "(?<!direction )(?<!directional )acc(uracy)?",
    *("rmses?", "mses?", "maes?", "mapes?", "r 2", "[sw]mape|wape|mase", "ndcg", r"m ap|m?ap \d+"),
    *("dice", "m?iou", "bleu", "rouge", "meteor", "chrf"),
    *("wer", "cer", "(log)?loss", "err(or)?", "precision", "recall"),
    *("sens(itivity)?", "spec(ificity)?"),
)
"""Those that sum a model up come before those that show one side of it."""
_HOLDING_A_METRIC = tuple(rf".*\b({metric})\b.*" for metric in _METRICS)
_HOLDING_ANY_METRIC = rf".*\b({'|'.join(_METRICS)})\b.*"
ABOUT_THE_DATASET = (
    r"mean|average|avg|median|best|rank|rows|size|instances|samples|features|classes|fold|did"
    r"|(n|num|no)( .*)?|ratio|.* (std|sd|se|len|length|count|ratio)|(params|parameters|flops)( .*)?"
    r"|(.* )?(date|timestamp)|(mean|average|avg) (perf\w*|score|rank|acc\w*|[wc]er)( .*)?"
    r"|model size( .*)?|dimensions?|(outliers?|anomaly|missing|minority) (perc\w*|pct|rate)"
    r"|(rel|relative|abs|absolute) (gain|diff|difference|change|improvement)( .*)?"
    r"|(delta|diff|difference|gain|improvement) (pp|pct|percent)|difference|p value"
)
"""In a table with a column for each model, those that are no model's."""
METRIC_COLUMN = r"(metric|measure)( name)?"
PLAIN_SCORE = (
    r"((mean|avg|best) )?((test|val(id(ation)?)?|cv) )?(value|score|estimate|objective( value)?)"
    r"|values \d+|mean test .*"
)
FIT_TIME = r"(mean )?fit time|duration|train(ing)? time"
_HELD_OUT = {"test", "testing", "val", "valid", "validation", "cv", "eval", "evaluation", "dev"}
_TRAINING = {"train", "training"}
_HOW_MEASURED = {"epoch", "step", "cross"}


def larger_is_simpler(name: str, beside: Iterable[str] = ()) -> bool | None:
    """Whether a parameter's larger values make a simpler model.

    None for a parameter that says nothing of simplicity. `beside` holds the other columns.
    """
    if names.named(name, _ORDERS_NOTHING):
        return None
    step, _, own = PARAMETER_PREFIX.sub("", name).rpartition("__")
    if own == "gamma":
        # XGBoost's is the least gain of a split. A kernel's makes the model more flexible.
        siblings = [other for other in (name, *beside) if step in other]
        has_kernel = any(names.named(other, "(.* )?(c|kernel)") for other in siblings)
        return not has_kernel and any(names.named(other, _OF_BOOSTED_TREES) for other in siblings)
    if names.named(own, _SIMPLER_AS_A_WHOLE_NAME):
        return True
    return names.named(name, _LARGER_IS_SIMPLER) and not names.named(name, _COUNTS_WHAT_IS_KEPT)


def counts_steps(columns: Iterable[str]) -> bool:
    """Whether these are the columns of a training log."""
    return any(names.named(name, f"{EPOCH_NAME}|{STEP}") for name in columns)


def are_optunas(columns: Iterable[str]) -> bool:
    return {"number", "state"} <= set(columns)


def is_known_parameter(name: str) -> bool:
    return names.named(name, KNOWN_PARAMETER)


def is_usual_setting(name: str) -> bool:
    return is_known_parameter(name) or names.named(name, _USUAL_SETTING)


def is_held_out(name: str) -> bool:
    return not _HELD_OUT.isdisjoint(names.words(name))


def is_of_training(name: str) -> bool:
    return not _TRAINING.isdisjoint(names.words(name))


def metric_rank(name: str) -> int | None:
    """Which of the usual metrics a name holds, as its place among them."""
    if not names.named(name, _HOLDING_ANY_METRIC):
        return None  # One pattern rules out most of a wide table's names.
    return names.rank_of(name, _HOLDING_A_METRIC)


def training_mate(value: str, columns: Iterable[str]) -> str | None:
    """train_loss for val_loss or, as Keras writes it, plain loss."""
    if is_of_training(value) and not is_held_out(value):
        return None

    def subject(name: str) -> list[str]:
        return [
            word for word in names.words(name) if word not in _HELD_OUT | _TRAINING | _HOW_MEASURED
        ]

    mates = [
        name
        for name in columns
        if name != value and not is_held_out(name) and subject(name) == subject(value)
    ]
    said = [name for name in mates if is_of_training(name)]
    if not said and is_held_out(value) and subject(value):
        said = mates
    return min(said, key=lambda name: "step" in names.words(name), default=None)


def spread_mate(value: str, columns: Iterable[str]) -> str | None:
    """AccuracySD for Accuracy, as caret writes it, or std_test_score for mean_test_score."""
    subject = [word for word in names.words(value) if word != "mean"]
    spellings = [[*subject, "sd"], [*subject, "std"], ["std", *subject], ["sd", *subject]]
    # RMSESD has no break between its words.
    return next(
        (name for name in columns if list(names.words(name)) in spellings or name == f"{value}SD"),
        None,
    )
