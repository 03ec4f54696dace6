"""The commands and their flags."""

import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

import click

from modelacc_gui.cli import flags as shared
from modelacc_gui.cli.delivery import WITH_FINGERPRINTS, deliver, format_of, terminal_asker
from modelacc_gui.cli.flags import column, one_of, role
from modelacc_gui.cli.listing import SUMMARIES, without_commands
from modelacc_gui.data.kinds import CURVE, DATASET_SCORES, ROUNDS, SEARCH
from modelacc_gui.data.roles import (
    CurveRoles,
    DatasetRoles,
    FoldRoles,
    Input,
    Loss,
    Output,
    RoundRoles,
)
from modelacc_gui.data.runs import run_from
from modelacc_gui.data.table import DecimalMark, Source
from modelacc_gui.request.opening import opened, opened_for_ranking, opened_with, with_given
from modelacc_gui.request.options import Options
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ChooseSettings, RazorRule, VarianceSettings

app = without_commands()


_ROWS_OF_A_LONG_SORT = 1_000_000
_ANY_FILE = "FILE is a table, a folder of part files, or a saved review."


def _command(
    name: str, *examples: str, takes: str = _ANY_FILE
) -> Callable[[Callable[..., None]], click.Command]:
    return app.command(
        name,
        cls=shared.StrictCommand,
        help=f"{SUMMARIES[name]}\n\n{takes}",
        short_help=SUMMARIES[name],
        epilog="\b\nExamples:\n" + "\n".join(f"  modelacc {line}" for line in examples),
    )


def _in_flag_order(options: Options) -> list[Output]:
    """The parser keeps each flag's own order, but not how the two were interleaved."""
    waiting = options.outputs()
    ordered = []
    for argument in sys.argv:
        flag = argument.partition("=")[0]
        output = next((each for each in waiting if flag == f"--{each.kind}"), None)
        if output is not None:
            waiting.remove(output)
            ordered.append(output)
    return ordered + waiting


def _import_while_sorting(review: Review) -> None:
    """The tests need scipy, and a large file's sort leaves Python's lock free until then."""
    if review.predictions is not None and review.predictions.sample.size >= _ROWS_OF_A_LONG_SORT:
        Thread(target=import_module, args=["scipy.special"]).start()


@_command(
    "report",
    "report predictions.csv --goal 'recall>=0.9'",
    "report predictions.csv --bootstrap 1000 --find-weak -o review.html",
    "report next-week.csv --apply review.modelacc",
)
@shared.file
@shared.of_options
@shared.writing
def report(file: str, kind: str | None, output: Path | None, **flags: Any) -> None:
    options = Options(**{name: value for name, value in flags.items() if value not in (None, ())})
    ask = terminal_asker()
    is_fingerprinted = format_of(kind, output) in WITH_FINGERPRINTS
    review = opened_with(ask, file, options, _in_flag_order(options), is_fingerprinted)
    _import_while_sorting(review)
    deliver(ask, review, None, kind, output, [file, os.fspath(options.apply or "")])


@_command(
    "decide",
    "decide review.modelacc today.csv -o decided.csv",
    takes="REVIEW is a saved review. FILE holds predictions, which need no truth.",
)
@click.argument("review", metavar="REVIEW")
@shared.file
@click.option(
    "-o", "--output", type=Path, required=True, metavar="FILE", help="A .csv, .xlsx or .parquet."
)
@click.option("--model", metavar="NAME", help="Default: the one that was on show.")
@shared.reading
def decide(
    *,
    review: str,
    file: str,
    output: Path,
    model: str | None,
    sheet: str | None,
    decimal: DecimalMark | None,
    encoding: str | None,
) -> None:
    from modelacc_gui.cli.deciding import write_decided

    source = Source(file, sheet=sheet, decimal=decimal, encoding=encoding)
    write_decided(terminal_asker(), review, source, model, output)


@_command(
    "simplest", "simplest cv_results.csv", "simplest folds.csv --complexity depth --value error"
)
@shared.file
@column("--complexity", "A parameter. Repeat for more.", multiple=True)
@column("--value", "The score in each fold.")
@role(FoldRoles, "train_value")
@click.option("--resamples", type=int, help="Behind a table of means and deviations. Default: 10.")
@click.option("--margin", type=float, help="What counts as equal, with no standard error.")
@click.option(
    "--rule",
    type=one_of(RazorRule),
    help="Default: paired, which takes none that loses fold by fold.",
)
@role(FoldRoles, "fold")
@click.option(
    "--larger-is-simpler/--smaller-is-simpler", default=None, help="Larger, for a penalty."
)
@shared.direction
@shared.reading
@shared.writing
def simplest(
    *,
    file: str,
    complexity: tuple[str, ...],
    value: str | None,
    train_value: str | None,
    resamples: int | None,
    margin: float | None,
    rule: RazorRule | None,
    fold: str | None,
    larger_is_simpler: bool | None,
    higher_is_better: bool | None,
    sheet: str | None,
    decimal: DecimalMark | None,
    encoding: str | None,
    kind: str | None,
    output: Path | None,
) -> None:
    roles = FoldRoles(
        train_value=train_value,
        values=(value,) if value else (),
        fold=fold,
        larger_is_simpler=larger_is_simpler,
        higher_is_better=higher_is_better,
    ).with_parameters(complexity)
    ask = terminal_asker()
    review = opened(
        ask, Input(Source(file, sheet=sheet, decimal=decimal, encoding=encoding), roles)
    )
    review = with_given(
        review,
        {
            ChooseSettings.resamples: resamples,
            ChooseSettings.margin: margin,
            ChooseSettings.rule: rule,
        },
    )
    deliver(ask, review, SEARCH, kind, output, [file])


@_command(
    "learning-curve", "learning-curve sizes.csv", "learning-curve metrics.csv --value val_acc"
)
@shared.file
@role(CurveRoles, "size")
@column("--value", "The score on held-out rows.")
@role(CurveRoles, "train_value")
@role(CurveRoles, "fold")
@click.option("--where", multiple=True, metavar="COL=VALUE", help="One of several curves.")
@shared.direction
@shared.reading
@shared.writing
def learning_curve(
    *,
    file: str,
    size: str | None,
    value: str | None,
    train_value: str | None,
    fold: str | None,
    where: tuple[str, ...],
    higher_is_better: bool | None,
    sheet: str | None,
    decimal: DecimalMark | None,
    encoding: str | None,
    kind: str | None,
    output: Path | None,
) -> None:
    roles = CurveRoles(
        run=run_from(where),
        size=size,
        values=(value,) if value else (),
        train_value=train_value,
        fold=fold,
        higher_is_better=higher_is_better,
    )
    ask = terminal_asker()
    review = opened(
        ask, Input(Source(file, sheet=sheet, decimal=decimal, encoding=encoding), roles)
    )
    deliver(ask, review, CURVE, kind, output, [file])


@_command(
    "rank",
    "rank scores.csv --higher-is-better",
    "rank long.csv --dataset data --model-column model --value error",
    "rank north.csv south.csv west.csv --metric roc_auc",
    takes="Give one table of scores, or several files of predictions.",
)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@role(DatasetRoles, "dataset")
@role(DatasetRoles, "model_column")
@column("--value", "In long form, the score. Otherwise repeat it for each model.", multiple=True)
@click.option("--metric", metavar="KEY", help="For files of predictions: one such as roc_auc.")
@shared.direction
@shared.reading
@shared.writing
def rank(
    *,
    files: tuple[str, ...],
    dataset: str | None,
    model_column: str | None,
    value: tuple[str, ...],
    metric: str | None,
    higher_is_better: bool | None,
    sheet: str | None,
    decimal: DecimalMark | None,
    encoding: str | None,
    kind: str | None,
    output: Path | None,
) -> None:
    roles = DatasetRoles(
        dataset=dataset,
        values=tuple(filter(None, value)),
        model_column=model_column,
        higher_is_better=higher_is_better,
    )
    ask = terminal_asker()
    sources = [Source(file, sheet=sheet, decimal=decimal, encoding=encoding) for file in files]
    deliver(
        ask,
        opened_for_ranking(ask, sources, roles, metric),
        DATASET_SCORES,
        kind,
        output,
        list(files),
    )


@_command(
    "bias-variance",
    "bias-variance rounds.csv",
    "bias-variance rounds.csv --true-value f --complexity degree",
)
@shared.file
@role(RoundRoles, "round", parameter="number")
@role(RoundRoles, "id", parameter="case")
@role(RoundRoles, "truth")
@column("--prediction", "Repeat if each round, or each model, has its own column.", multiple=True)
@role(RoundRoles, "true_value")
@role(RoundRoles, "complexity")
@click.option("--loss", type=one_of(Loss), help="Guessed if left out.")
@click.option("--noise", type=float, help="A known noise variance.")
@shared.reading
@shared.writing
def bias_variance(
    *,
    file: str,
    number: str | None,
    case: str | None,
    truth: str | None,
    prediction: tuple[str, ...],
    true_value: str | None,
    complexity: str | None,
    loss: Loss | None,
    noise: float | None,
    sheet: str | None,
    decimal: DecimalMark | None,
    encoding: str | None,
    kind: str | None,
    output: Path | None,
) -> None:
    roles = RoundRoles(
        truth=truth,
        predictions=prediction,
        round=number,
        id=case,
        true_value=true_value,
        complexity=complexity,
        loss=loss,
    )
    ask = terminal_asker()
    review = opened(
        ask, Input(Source(file, sheet=sheet, decimal=decimal, encoding=encoding), roles)
    )
    review = with_given(review, {VarianceSettings.known_noise: noise})
    deliver(ask, review, ROUNDS, kind, output, [file])


@_command("install-launcher", "install-launcher", "install-launcher --remove", takes="")
@click.option("--remove", is_flag=True, help="Undo it.")
def install_launcher(remove: bool) -> None:
    from modelacc_gui import launcher

    for path in launcher.remove() if remove else launcher.install():
        print(f"{'Removed' if remove else 'Wrote'} {path}")
