"""The commands and their flags."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from modelacc_gui.cli import flags as shared
from modelacc_gui.cli.delivery import WITH_FINGERPRINTS, deliver, format_of, terminal_asker
from modelacc_gui.cli.flags import column, role_flag, with_option_flags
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
from modelacc_gui.data.table import Source
from modelacc_gui.request.opening import opened, opened_for_ranking, opened_with, with_given
from modelacc_gui.request.options import Options
from modelacc_gui.review.state.settings import ChooseSettings, RazorRule, VarianceSettings

app = without_commands()


def _command(name: str, *examples: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    epilog = "\b\nExamples:\n" + "\n".join(f"  modelacc {line}" for line in examples)
    return app.command(name, cls=shared.StrictCommand, help=SUMMARIES[name], epilog=epilog)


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


@_command(
    "report",
    "report predictions.csv --goal 'recall>=0.9'",
    "report predictions.csv --bootstrap 1000 --find-weak -o review.html",
    "report next-week.csv --apply review.modelacc",
)
@with_option_flags
def report(
    file: shared.File, *, kind: shared.Format = None, output: shared.Target = None, **flags: Any
) -> None:
    options = Options(**{name: value for name, value in flags.items() if value is not None})
    ask = terminal_asker()
    is_fingerprinted = format_of(kind, output) in WITH_FINGERPRINTS
    review = opened_with(ask, file, options, _in_flag_order(options), is_fingerprinted)
    deliver(ask, review, None, kind, output, [file, os.fspath(options.apply or "")])


@_command("decide", "decide review.modelacc today.csv -o decided.csv")
def decide(
    review: Annotated[str, typer.Argument(metavar="REVIEW", help="A saved review.")],
    file: Annotated[str, typer.Argument(metavar="FILE", help="Predictions. They need no truth.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="A .csv, .xlsx or .parquet.")
    ],
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the one that was on show.")
    ] = None,
    sheet: shared.SheetFlag = None,
    decimal: shared.DecimalFlag = None,
    encoding: shared.EncodingFlag = None,
) -> None:
    from modelacc_gui.cli.deciding import write_decided

    source = Source(file, sheet=sheet, decimal=decimal, encoding=encoding)
    write_decided(terminal_asker(), review, source, model, output)


@_command(
    "simplest", "simplest cv_results.csv", "simplest folds.csv --complexity depth --value error"
)
def simplest(
    file: shared.File,
    complexity: Annotated[list[str] | None, column("A parameter. Repeat for more.")] = None,
    value: Annotated[str | None, column("The score in each fold.")] = None,
    train_value: Annotated[str | None, role_flag(FoldRoles, "train_value")] = None,
    resamples: Annotated[
        int | None, typer.Option(help="Behind a table of means and deviations. Default: 10.")
    ] = None,
    margin: Annotated[
        float | None, typer.Option(help="What counts as equal, where there is no standard error.")
    ] = None,
    rule: Annotated[
        RazorRule | None,
        typer.Option(help="Default: paired, which takes none that loses fold by fold."),
    ] = None,
    fold: Annotated[str | None, role_flag(FoldRoles, "fold")] = None,
    larger_is_simpler: Annotated[
        bool | None,
        typer.Option(
            "--larger-is-simpler/--smaller-is-simpler",
            help="Larger, for a penalty.",
            show_default=False,
        ),
    ] = None,
    higher_is_better: shared.Direction = None,
    sheet: shared.SheetFlag = None,
    decimal: shared.DecimalFlag = None,
    encoding: shared.EncodingFlag = None,
    kind: shared.Format = None,
    output: shared.Target = None,
) -> None:
    roles = FoldRoles(
        train_value=train_value,
        values=(value,) if value else (),
        fold=fold,
        larger_is_simpler=larger_is_simpler,
        higher_is_better=higher_is_better,
    ).with_parameters(complexity or [])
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
def learning_curve(
    file: shared.File,
    size: Annotated[str | None, role_flag(CurveRoles, "size")] = None,
    value: Annotated[str | None, column("The score on held-out rows.")] = None,
    train_value: Annotated[str | None, role_flag(CurveRoles, "train_value")] = None,
    fold: Annotated[str | None, role_flag(CurveRoles, "fold")] = None,
    higher_is_better: shared.Direction = None,
    sheet: shared.SheetFlag = None,
    decimal: shared.DecimalFlag = None,
    encoding: shared.EncodingFlag = None,
    kind: shared.Format = None,
    output: shared.Target = None,
) -> None:
    roles = CurveRoles(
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
)
def rank(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="A table of scores, or prediction files.")
    ],
    dataset: Annotated[str | None, role_flag(DatasetRoles, "dataset")] = None,
    model_column: Annotated[str | None, role_flag(DatasetRoles, "model_column")] = None,
    value: Annotated[str | None, column("In long form, the score.")] = None,
    metric: Annotated[
        str | None, typer.Option(help="For predictions: a key such as roc_auc.")
    ] = None,
    higher_is_better: shared.Direction = None,
    sheet: shared.SheetFlag = None,
    decimal: shared.DecimalFlag = None,
    encoding: shared.EncodingFlag = None,
    kind: shared.Format = None,
    output: shared.Target = None,
) -> None:
    roles = DatasetRoles(
        dataset=dataset,
        values=(value,) if value else (),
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
        files,
    )


@_command(
    "bias-variance",
    "bias-variance rounds.csv",
    "bias-variance rounds.csv --true-value f --complexity degree",
)
def bias_variance(
    file: shared.File,
    number: Annotated[str | None, role_flag(RoundRoles, "round")] = None,
    case: Annotated[str | None, role_flag(RoundRoles, "id")] = None,
    truth: Annotated[str | None, role_flag(RoundRoles, "truth")] = None,
    prediction: Annotated[
        list[str] | None, column("Repeat if each round, or each model, has its own column.")
    ] = None,
    true_value: Annotated[str | None, role_flag(RoundRoles, "true_value")] = None,
    complexity: Annotated[str | None, role_flag(RoundRoles, "complexity")] = None,
    loss: Annotated[Loss | None, typer.Option(help="Guessed if left out.")] = None,
    noise: Annotated[float | None, typer.Option(help="A known noise variance.")] = None,
    sheet: shared.SheetFlag = None,
    decimal: shared.DecimalFlag = None,
    encoding: shared.EncodingFlag = None,
    kind: shared.Format = None,
    output: shared.Target = None,
) -> None:
    roles = RoundRoles(
        truth=truth,
        predictions=tuple(prediction or ()),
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


@_command("install-launcher", "install-launcher", "install-launcher --remove")
def install_launcher(
    remove: Annotated[bool, typer.Option("--remove", help="Undo it.")] = False,
) -> None:
    from modelacc_gui import launcher

    for path in launcher.remove() if remove else launcher.install():
        print(f"{'Removed' if remove else 'Wrote'} {path}")
