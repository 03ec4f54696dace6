"""Write the samples that scikit-learn really runs, on synthetic data. Their fit times vary."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, learning_curve

SAMPLES = Path(__file__).parents[1] / "resources" / "samples"


def main() -> None:
    data = make_classification(3000, n_features=20, n_informative=6, flip_y=0.2, random_state=0)
    forest = RandomForestClassifier(random_state=0)
    grid = {
        "max_depth": [2, 3, 5, 8, 12, None],
        "n_estimators": [5, 15, 50, 150],
        "min_samples_leaf": [1, 5, 25],
    }
    search = GridSearchCV(forest, grid, scoring="roc_auc", return_train_score=True).fit(*data)
    pd.DataFrame(search.cv_results_).to_csv(SAMPLES / "forest_search.csv", index=False)
    sizes, train, test = learning_curve(
        forest.set_params(max_depth=8), *data, train_sizes=[30, 75, 150, 300, 600, 1200, 2400]
    )
    columns = {
        "train_size": np.repeat(sizes, test.shape[1]),
        "fold": np.tile(np.arange(test.shape[1]), len(sizes)),
        "train_accuracy": train.ravel(),
        "test_accuracy": test.ravel(),
    }
    pd.DataFrame(columns).round(5).to_csv(SAMPLES / "learning_curve.csv", index=False)


if __name__ == "__main__":
    main()
