"""Ranks across datasets, as JSON."""

from dataclasses import asdict

from modelacc_gui.analyses.datasets.ranked import dataset_scores, ranked
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.plain_data import Result, finished, plain_values


def rank_result(ask: Asker, review: Review) -> Result:
    found = ask(ranked(dataset_scores(ask, review)))
    names = found.table.models
    ranks = found.ranks
    standings = zip(names, ranks.mean_ranks, ranks.wins, strict=True)
    result = {
        "datasets": found.table.datasets,
        "higher_is_better": found.table.higher_is_better,
        "models": [
            {"name": name, "mean_rank": mean, "wins": wins} for name, mean, wins in standings
        ],
        "friedman": plain_values(ranks.friedman),
        "critical_difference": ranks.critical_difference,
        "pairs": [asdict(duel) | {"a": names[duel.a], "b": names[duel.b]} for duel in ranks.duels],
    }
    return finished((*review.notices, *found.table.warnings), result)
