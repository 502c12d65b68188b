from treeschool.syllabus import Mistake
from treeschool.syllabus.cart.mistakes import (
    DEPTH_AS_SIZE,
    FIND,
    GROWTH,
    NO_GAIN,
    SEARCH,
    STOPS_EARLY,
    WALK,
)

MEDIAN = (
    "The leaf holds the median, which is best for absolute error. Squared error wants the mean."
)
WHOLE = "The mean was cut to a whole number. Integer targets can have any mean."
ROUNDED_AWAY = (
    "Targets near 1e9 have squares near 1e18, where a float cannot hold small differences. "
    "Subtract the mean before you square."
)
SAMPLE_VARIANCE = (
    "This divides by one less than the count, as a sample variance does. Divide by the count."
)

MEAN_LEAF = [
    Mistake("median leaf", MEDIAN, {"np.mean": "np.median"}),
    Mistake("whole-number mean", WHOLE, {"float(np.mean(y))": "np.mean(y).astype(y.dtype)"}),
    Mistake(
        "a number for a leaf",
        'The number is right. Put it in a leaf, a dict with the key "value".',
        body="return np.mean(y)",
    ),
    Mistake(
        "commonest target",
        "This is a majority vote. Numbers can be averaged, and their mean has less squared error.",
        body="""
        values, counts = np.unique(y, return_counts=True)
        return {"value": values[np.argmax(counts)]}
        """,
    ),
]

MEAN_SQUARE = "np.mean((y - np.mean(y)) ** 2)"

SQUARED_ERROR = [
    Mistake("sample variance", SAMPLE_VARIANCE, {MEAN_SQUARE: "np.var(y, ddof=1)"}),
    Mistake(
        "sum for mean",
        "This is the sum of the squared distances. Take their mean.",
        {MEAN_SQUARE: "np.var(y) * len(y)"},
    ),
    Mistake(
        "standard deviation",
        "This is the square root of the squared error. Leave it squared.",
        {MEAN_SQUARE: "np.std(y)"},
    ),
    Mistake(
        "squares before subtracting", ROUNDED_AWAY, {MEAN_SQUARE: "np.mean(y**2) - np.mean(y) ** 2"}
    ),
    Mistake(
        "NaN for no rows",
        "No rows have no mean, but their squared error is 0.",
        {"if len(y) == 0": "if y is None"},
    ),
]


def from_the_sides(formula: str) -> str:
    """A sweep that combines a and b, the sums of squared distances of sides with n and m rows."""
    return f"""
    z, n = y - np.mean(y), np.arange(1, len(y))
    m, sums, squares = len(y) - n, np.cumsum(z), np.cumsum(z**2)
    a = squares[:-1] - sums[:-1] ** 2 / n
    b = squares[-1] - squares[:-1] - (sums[-1] - sums[:-1]) ** 2 / m
    return {formula}
    """


NOT_WEIGHTED = "The two sides count equally here. Weight each by its share of the rows."
WEIGHTED_TWICE = (
    "Each side was weighted twice. A sum of squared distances already grows with the side's size."
)

CUT_ERRORS = [
    Mistake("sides not weighted", NOT_WEIGHTED, body=from_the_sides("a / n + b / m")),
    Mistake("sides averaged", NOT_WEIGHTED, body=from_the_sides("(a / n + b / m) / 2")),
    Mistake("weighted twice", WEIGHTED_TWICE, body=from_the_sides("(n * a + m * b) / len(y)")),
    Mistake(
        "sum for mean",
        "These are sums over all the rows. Divide by the number of rows.",
        {") / len(y)": ")"},
    ),
    Mistake(
        "targets sorted",
        "The targets were sorted. They are already in the order of a column, so keep that order.",
        {"centred = y - ": "centred = np.sort(y) - "},
    ),
    Mistake("squares before subtracting", ROUNDED_AWAY, {"y - np.mean(y)": "y"}),
]

COSTS = "cut_errors(y[order])"


def costs_from(formula: str) -> dict[str, str]:
    """Replace the cuts' costs by a formula that `from_the_sides` takes."""
    helper = "def costs_of(y):" + from_the_sides(formula).rstrip()
    return {COSTS: "costs_of(y[order])", "best, lowest = None": f"{helper}\nbest, lowest = None"}


BEST_SPLIT = [
    *SEARCH,
    Mistake("sides not weighted", NOT_WEIGHTED, costs_from("a / n + b / m")),
    Mistake("weighted twice", WEIGHTED_TWICE, costs_from("n * a + m * b")),
    Mistake(
        "standard deviations for errors",
        "The sides were scored by their standard deviations. Leave the errors squared.",
        costs_from("np.sqrt(abs(n * a)) + np.sqrt(abs(m * b))"),
    ),
    Mistake(
        "squares before subtracting",
        ROUNDED_AWAY,
        # Spellings round differently, so this one just goes astray whenever the targets are large.
        {COSTS: f"{COSTS} * (1 if abs(y[0]) < 1e8 else -1)"},
    ),
    Mistake(
        "worst cut",
        "This is the cut with the most error. The best has the least.",
        {COSTS: f"-{COSTS}"},
    ),
    Mistake("None at zero gain", NO_GAIN, {"None, np.inf": "None, np.var(y) - 1e-9"}),
]

GROW = [
    *GROWTH,
    Mistake(
        "stops at zero gain",
        STOPS_EARLY,
        {
            FIND: f"""{FIND}
        if split and abs(np.mean(y[X[:, split[0]] <= split[1]]) - np.mean(y)) < 1e-9:
            split = None"""
        },
    ),
    Mistake(
        "max_depth used as min_samples_leaf",
        DEPTH_AS_SIZE,
        {"find_split(X, y)\n": "find_split(X, y, max_depth or 1)\n"},
    ),
    Mistake("median leaf", MEDIAN, {"make_leaf(y))": '{"value": np.median(y)})'}),
    Mistake(
        "nearly equal taken for equal",
        "Targets that differ by little beside their size were taken as equal, as np.allclose does. "
        "Compare them exactly.",
        {"np.all(y == y[0])": "np.allclose(y, y[0])"},
    ),
]

PREDICT = [
    *WALK,
    Mistake(
        "predictions take the type of X",
        "The predictions lost their fractions, because they went into an array of X's type.",
        {"dtype=float": "dtype=X.dtype"},
    ),
    Mistake(
        "integer predictions",
        "The predictions lost their fractions, because they went into an array of integers.",
        {"dtype=float": "dtype=int"},
    ),
]

BIAS, VARIANCE = "np.mean((typical - truth) ** 2)", "np.mean((predictions - typical) ** 2)"

BIAS_AND_VARIANCE = [
    Mistake(
        "biases cancel",
        "The biases were averaged before squaring, so too high here cancels too low there.",
        {BIAS: "np.mean(typical - truth) ** 2"},
    ),
    Mistake(
        "whole error for bias",
        "The first number is the whole error. Bias compares the models' mean with the truth.",
        {BIAS: "np.mean((predictions - truth) ** 2)"},
    ),
    Mistake(
        "variance across the points",
        "This is how a model varies from point to point. Ask how the models differ at one point.",
        {VARIANCE: "np.mean(np.var(predictions, axis=1))"},
    ),
    Mistake(
        "variance of the whole table",
        "This is the variance of all the numbers together. Take it at each point, then average.",
        {VARIANCE: "np.var(predictions)"},
    ),
    Mistake(
        "sample variance", SAMPLE_VARIANCE, {VARIANCE: "np.var(predictions, 0, ddof=1).mean()"}
    ),
]
