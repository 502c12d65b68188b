"""Time the reference beside scikit-learn, on one thread and on fresh random data."""

import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from sklearn import ensemble, linear_model, model_selection, tree

import treeschool_reference as ours

SIZES = {100: 100, 10_000: 20, 100_000: 5}  # Rows, and the trees in an ensemble of that size.
CLASSROOM_SIZES = (30, 200)
COLUMNS, FITS = 10, 100
rng = np.random.default_rng()


@dataclass(frozen=True)
class Race:
    """Both sides fit and return a predict function. Their test errors must lie within `slack`."""

    title: str
    our_fit: Callable[..., Any]
    model: Any
    numeric: bool = False
    slack: float = 0.02
    columns: int = COLUMNS


def races(trees: int) -> Iterator[Race]:
    def one_tree(grow: Callable[..., Any], **options: Any) -> Callable[..., Any]:
        return lambda X, y: partial(ours.predict_tree, grow(X, y, **options))

    def logistic(X: np.ndarray, y: np.ndarray) -> Any:
        weights = ours.fit_logistic(X, y, l2=1 / len(y))
        return lambda X: ours.predict_probability(X, weights) > 0.5

    def bagging(X: np.ndarray, y: np.ndarray) -> Any:
        samples = np.array([ours.bootstrap_indices(len(y), rng) for _ in range(trees)])
        models = ours.fit_bag(X, y, one_tree(ours.grow_tree, criterion="gini"), samples)
        return lambda X: ours.majority_vote(np.array([model(X) for model in models]))

    for depth, size in ((5, "depth 5"), (None, "fully grown")):
        for criterion in ("entropy", "gini"):
            fit = one_tree(ours.grow_tree, criterion=criterion, max_depth=depth)
            model = tree.DecisionTreeClassifier(criterion=criterion, max_depth=depth)
            yield Race(f"classification tree, {criterion}, {size}", fit, model)
        fit = one_tree(ours.grow_regression_tree, max_depth=depth)
        model = tree.DecisionTreeRegressor(max_depth=depth)
        yield Race(f"regression tree, {size}", fit, model, numeric=True)
    for columns in (COLUMNS, 30):
        title, model = f"logistic regression, {columns} columns", linear_model.LogisticRegression()
        yield Race(title, logistic, model, slack=0.002, columns=columns)
    yield Race("bagging", bagging, ensemble.BaggingClassifier(n_estimators=trees))
    forest = partial(ours.random_forest, rng=rng, n_trees=trees)
    yield Race("random forest", forest, ensemble.RandomForestClassifier(trees))
    model = ensemble.RandomForestRegressor(trees, max_features=COLUMNS // 3)
    yield Race("regression forest", partial(forest, criterion="squared_error"), model, True, 0.03)
    model = ensemble.AdaBoostClassifier(n_estimators=trees)
    yield Race("AdaBoost", partial(ours.adaboost, rounds=trees), model)
    model = ensemble.GradientBoostingRegressor(n_estimators=trees)
    yield Race("gradient boosting", partial(ours.gradient_boosting, rounds=trees), model, True)


def run() -> bool:
    rows: dict[str, list[str]] = {}
    memory: dict[str, str] = {}
    for n, trees in SIZES.items():
        for race in races(trees):
            X, signal = _sample(n, race.columns)
            X_test, test_signal = _sample(max(n, 10_000), race.columns)
            y, y_test = (_targets(race, values) for values in (signal, test_signal))
            fit_ratio, predict, _ = _ratio(
                partial(race.our_fit, X, y), partial(race.model.fit, X, y)
            )
            new = X_test[:n]
            predict_ratio, *_ = _ratio(partial(predict, new), partial(race.model.predict, new))
            errors = [_error(race, y_test, f(X_test)) for f in (predict, race.model.predict)]
            # Ties are broken differently, and on 100 rows they decide much of a tree.
            _require_close(race.title, *errors, race.slack * (10 if n == 100 else 1))
            rows.setdefault(race.title, []).append(f"{fit_ratio:.1f}x / {predict_ratio:.1f}x")
            if n == max(SIZES):
                memory[race.title] = f"{_peak_megabytes(partial(race.our_fit, X, y)):.0f} MB"
    print(f"| Fit / predict | {' | '.join(f'{n:,} rows' for n in SIZES)} | Our peak |")
    print("|---|---|---|---|---|")
    for title, cells in rows.items():
        print(f"| {title} | {' | '.join(cells)} | {memory[title]} |")
    print(f"\n| {FITS} logistic fits | {' | '.join(f'{n} rows' for n in CLASSROOM_SIZES)} |")
    print("|---|---|---|")
    for title, resampling in (("leave-2-out", _leave_two_out), ("bootstrap", _bootstrap)):
        cells = []
        for n in CLASSROOM_SIZES:
            X = rng.normal(size=(n, 3))
            with warnings.catch_warnings(action="ignore"):
                ratio, *errors = _ratio(
                    *resampling(X, (rng.logistic(size=n) < X[:, 0]).astype(int))
                )
            _require_close(title, *errors, 0.01)
            cells.append(f"{ratio:.1f}x")
        print(f"| {title} | {' | '.join(cells)} |")
    return True


def _leave_two_out(X: np.ndarray, y: np.ndarray) -> tuple[Callable[[], float], ...]:
    def our_way() -> float:
        splits = islice(ours.leave_p_out(len(y), 2), FITS)
        return ours.cross_validated_error(X, y, ours.logistic_learner, ours.zero_one_loss, splits)

    def their_way() -> float:
        splits = islice(model_selection.LeavePOut(2).split(X), FITS)
        model = linear_model.LogisticRegression(C=np.inf)
        return 1 - model_selection.cross_val_score(model, X, y, cv=splits).mean()

    return our_way, their_way


def _bootstrap(X: np.ndarray, y: np.ndarray) -> tuple[Callable[[], float], ...]:
    samples = rng.integers(len(y), size=(FITS, len(y)))

    def their_way() -> float:
        model = linear_model.LogisticRegression(C=np.inf)
        return np.mean([model.fit(X[rows], y[rows]).predict(X) != y for rows in samples])

    learner, loss = ours.logistic_learner, ours.zero_one_loss
    return partial(ours.bootstrap_error, X, y, learner, loss, samples), their_way


def _sample(n: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    X = rng.normal(size=(n, columns))
    return X, X[:, 0] + X[:, 1] * X[:, 2] + np.sin(2 * X[:, 3]) + 0.5 * rng.normal(size=n)


def _targets(race: Race, signal: np.ndarray) -> np.ndarray:
    if race.numeric:
        return signal
    return np.where(signal > 0, 1, -1 if race.title == "AdaBoost" else 0)


def _error(race: Race, y: np.ndarray, predicted: np.ndarray) -> float:
    return np.mean((y - predicted) ** 2) / np.var(y) if race.numeric else np.mean(y != predicted)


def _ratio(*sides: Callable[[], Any]) -> tuple[float, Any, Any]:
    """Take turns for a second, or once if that is longer. Compare the best times."""
    best, values, started = [np.inf, np.inf], [None, None], time.perf_counter()
    while time.perf_counter() - started < 1:
        for index, side in enumerate(sides):
            start = time.perf_counter()
            values[index] = side()
            best[index] = min(best[index], time.perf_counter() - start)
    return best[1] / best[0], *values


def _peak_megabytes(work: Callable[[], Any]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def _require_close(title: str, our_error: float, their_error: float, slack: float) -> None:
    if abs(our_error - their_error) > slack:
        raise SystemExit(f"{title}: our error is {our_error:.4f}, and theirs {their_error:.4f}.")
