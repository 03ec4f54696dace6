"""The commands and their flags."""

import math
import sys
from typing import Annotated

import typer

from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.datasets.results import rank_result
from modelacc_gui.analyses.variance.results import bias_variance_result
from modelacc_gui.cli import flags as shared
from modelacc_gui.cli.delivery import deliver, terminal_asker
from modelacc_gui.cli.flags import column
from modelacc_gui.data.roles import (
    DatasetRoles,
    FoldRoles,
    Input,
    Join,
    Loss,
    Roles,
    RoundRoles,
    Task,
)
from modelacc_gui.data.table import Source
from modelacc_gui.errors import InputError
from modelacc_gui.report.results import result_of
from modelacc_gui.review.request import Request, opened, opened_for_ranking
from modelacc_gui.version import VERSION

app = typer.Typer(
    help="How good is this model, really? For the window, run modelacc-gui.",
    epilog="\b\nExamples:\n  modelacc report predictions.csv\n  modelacc report --help",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  modelacc {line}" for line in lines)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"ModelAcc {VERSION}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show it.")
    ] = False,
) -> None:
    pass


def _in_flag_order(scores: list[str], predictions: list[str]) -> list[tuple[str, str]]:
    """The parser keeps each flag's own order, but not how the two were interleaved."""
    left = {"score": list(scores), "prediction": list(predictions)}
    kinds = [
        argument.partition("=")[0].removeprefix("--")
        for argument in sys.argv
        if argument[:2] == "--"
    ]
    kinds += [kind for kind, names in left.items() for _ in names]
    return [(kind, left[kind].pop(0)) for kind in kinds if left.get(kind)]


@app.command(
    epilog=_examples(
        "report predictions.csv --goal 'recall>=0.9'",
        "report predictions.csv --bootstrap 1000 --find-weak -o review.html",
        "report next-week.csv --apply review.modelacc",
    )
)
def report(
    file: shared.File,
    truth: shared.Truth = None,
    score: Annotated[list[str] | None, column("A model's scores. Repeat for more.")] = None,
    prediction: Annotated[
        list[str] | None, column("A model's labels or numbers. Repeat for more.")
    ] = None,
    task: Annotated[Task | None, typer.Option(help="Guessed if left out.")] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The positive class.")
    ] = None,
    weight: Annotated[str | None, column("Each row's importance; '' for none.")] = None,
    count: Annotated[str | None, column("How many rows each row stands for; '' for none.")] = None,
    case: shared.Id = None,
    fold: shared.Fold = None,
    model_column: shared.ModelColumn = None,
    join: Annotated[
        str | None, typer.Option(metavar="FILE", help="Add this file's columns.")
    ] = None,
    on: Annotated[str | None, column("The id by which to join.")] = None,
    sheet: shared.RowView = None,
    decimal: shared.Decimal = None,
    logits: Annotated[
        bool, typer.Option("--logits", help="Pass the scores through a sigmoid.")
    ] = False,
    threshold: Annotated[
        float | None, typer.Option(help="Scores at or above it are positive.")
    ] = None,
    goal: Annotated[
        str | None,
        typer.Option(
            help=(
                "recall>=X, precision>=X, fpr<=X, flagged<=N, max-fbeta, max-accuracy, "
                "youden or min-cost."
            )
        ),
    ] = None,
    beta: Annotated[
        float | None, typer.Option(help="How many times recall outweighs precision.")
    ] = None,
    cost_fp: Annotated[float | None, typer.Option(help="The cost of a false alarm.")] = None,
    cost_fn: Annotated[float | None, typer.Option(help="The cost of a miss.")] = None,
    bootstrap: Annotated[
        int | None, typer.Option(help="Rounds; 0 gives closed-form intervals only.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The bootstrap's seed.")] = None,
    segment: Annotated[
        list[str] | None, column("Break the figures down; twice for two columns.")
    ] = None,
    find_weak: Annotated[
        bool, typer.Option("--find-weak", help="Search for weak segments.")
    ] = False,
    apply: Annotated[
        str | None,
        typer.Option(metavar="REVIEW", help="Use this saved review's columns and thresholds."),
    ] = None,
    kind: shared.Format = None,
    output: shared.Output = None,
) -> None:
    """Evaluate predictions, or re-run a saved review."""
    if on is not None and join is None:
        raise InputError("--on needs --join FILE.")
    request = Request(
        threshold,
        goal,
        beta,
        cost_fp,
        cost_fn,
        bootstrap,
        seed,
        segment or (),
        find_weak,
        logits,
        positive,
    )
    roles = Roles(truth, task, (), positive, weight, count, case, fold, model_column)
    joins = () if join is None else (Join(Source(join, decimal=decimal), on),)
    ask, wanted = terminal_asker(), Input(Source(file, None, sheet, decimal), roles, joins)
    review = opened(ask, wanted, _in_flag_order(score or [], prediction or []), apply)
    result = result_of(review)
    review = request.applied(review) if review.predictions else review
    deliver(ask, review, result, kind, output, [file, apply or ""])


@app.command(
    epilog=_examples(
        "simplest cv_results.csv", "simplest folds.csv --complexity depth --value error"
    )
)
def simplest(
    file: shared.File,
    complexity: Annotated[str | None, column("The candidates' complexity.")] = None,
    value: Annotated[str | None, column("The score in each fold.")] = None,
    fold: shared.Fold = None,
    larger_is_simpler: Annotated[
        bool | None,
        typer.Option(
            "--larger-is-simpler/--smaller-is-simpler",
            help="Larger, for a penalty.",
            show_default=False,
        ),
    ] = None,
    higher_is_better: shared.Direction = None,
    sheet: shared.RowView = None,
    decimal: shared.Decimal = None,
    kind: shared.Format = None,
    output: shared.Output = None,
) -> None:
    """Occam's razor on a table of fold scores by complexity."""
    roles = FoldRoles(
        complexity, (value,) if value else (), fold, larger_is_simpler, higher_is_better
    )
    ask = terminal_asker()
    review = opened(ask, Input(Source(file, None, sheet, decimal), roles))
    deliver(ask, review, simplest_result, kind, output, [file])


@app.command(
    epilog=_examples(
        "rank scores.csv --higher-is-better",
        "rank long.csv --dataset data --model-column model --value error",
        "rank north.csv south.csv west.csv --metric roc_auc",
    )
)
def rank(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="A table of scores, or prediction files.")
    ],
    dataset: Annotated[str | None, column("The dataset's name.")] = None,
    model_column: shared.ModelColumn = None,
    value: Annotated[str | None, column("In long form, the score.")] = None,
    metric: Annotated[
        str | None, typer.Option(help="For predictions: a key such as roc_auc.")
    ] = None,
    higher_is_better: shared.Direction = None,
    sheet: shared.RowView = None,
    decimal: shared.Decimal = None,
    kind: shared.Format = None,
    output: shared.Output = None,
) -> None:
    """Compare models across datasets."""
    roles = DatasetRoles(dataset, (value,) if value else (), model_column, higher_is_better)
    ask, sources = terminal_asker(), [Source(file, None, sheet, decimal) for file in files]
    deliver(
        ask,
        opened_for_ranking(ask, sources, roles, metric),
        rank_result,
        kind,
        output,
        files,
    )


@app.command(
    "bias-variance",
    epilog=_examples(
        "bias-variance rounds.csv", "bias-variance rounds.csv --true-value f --complexity degree"
    ),
)
def bias_variance(
    file: shared.File,
    number: Annotated[str | None, column("Which training set the model had.", "--round")] = None,
    case: shared.Id = None,
    truth: shared.Truth = None,
    prediction: Annotated[
        list[str] | None, column("Repeat if each round has its own column.")
    ] = None,
    true_value: Annotated[str | None, column("The true function, without noise.")] = None,
    complexity: Annotated[str | None, column("The model's complexity or name.")] = None,
    loss: Annotated[Loss | None, typer.Option(help="Guessed if left out.")] = None,
    noise: Annotated[float | None, typer.Option(help="A known noise variance.")] = None,
    sheet: shared.RowView = None,
    decimal: shared.Decimal = None,
    kind: shared.Format = None,
    output: shared.Output = None,
) -> None:
    """Split the error of repeated predictions into bias, variance and noise."""
    if noise is not None and not 0 <= noise < math.inf:
        raise InputError("The noise variance must be zero or more.")
    roles = RoundRoles(truth, tuple(prediction or ()), number, case, true_value, complexity, loss)
    ask = terminal_asker()
    review = opened(ask, Input(Source(file, None, sheet, decimal), roles))
    review = review if noise is None else review.changed({"known_noise": noise})
    deliver(ask, review, bias_variance_result, kind, output, [file])


@app.command("install-launcher", epilog=_examples("install-launcher", "install-launcher --remove"))
def install_launcher(
    remove: Annotated[bool, typer.Option("--remove", help="Undo it.")] = False,
) -> None:
    """Add ModelAcc to the desktop and the application menu, for this user."""
    from modelacc_gui import launcher

    for path in launcher.remove() if remove else launcher.install():
        print(f"{'Removed' if remove else 'Wrote'} {path}")
