from treeschool.syllabus import Mistake

DRAW = "rng.integers(0, n, size=n)"
BOOTSTRAP_INDICES = [
    Mistake(
        "no replacement",
        "Without replacement, n draws only shuffle the table. Each draw may pick any row again.",
        {DRAW: "rng.permutation(n)"},
    ),
    Mistake(
        "two thirds of the rows",
        "A sample has exactly n draws. It is the repeats that leave a third of the rows out.",
        {"size=n": "size=round(2 * n / 3)"},
    ),
    Mistake(
        "repeats collapsed",
        "The repeats were removed. A row that is drawn twice belongs in the sample twice.",
        {DRAW: f"np.unique({DRAW})"},
    ),
    Mistake(
        "last row never drawn",
        "The last row is never drawn. A NumPy generator already leaves out its upper limit.",
        {"0, n,": "0, max(n - 1, 1),"},
    ),
    Mistake(
        "first row never drawn",
        "The first row is never drawn. Row indices start at 0.",
        {"0, n,": "min(1, n - 1), n,"},
    ),
    Mistake(
        "index n drawn",
        "The draws reach n, but the last row of n rows has index n - 1.",
        {"0, n,": "0, n + (n > 1),"},
    ),
    Mistake(
        "rng ignored",
        "The randomness comes from somewhere else, such as np.random. Draw from the rng passed in.",
        {"rng.integers": "np.random.default_rng().integers"},
    ),
    Mistake(
        "seeded inside",
        "A seed set inside the function gives one sample for ever. Use rng as it arrives.",
        {"rng.integers": "np.random.default_rng(0).integers"},
    ),
    Mistake(
        "uneven chances",
        "The rows' chances are unequal. Rounding a uniform number, for one, starves both ends.",
        {DRAW: "np.round(rng.uniform(0, n - 1, size=n)).astype(int)"},
    ),
    Mistake(
        "not integers",
        "These cannot index an array. Return one flat sequence of integers.",
        {DRAW: "np.floor(rng.random(n) * n)"},
    ),
]

OUT_OF_BAG = [
    Mistake(
        "rows in the bag",
        "These are the rows that the sample holds. Return the ones that it lacks.",
        {"flatnonzero(left_out)": "flatnonzero(~left_out)"},
    ),
    Mistake(
        "a mask for indices",
        "This is a mask with an entry for every row. Return the positions where it is true.",
        {"np.flatnonzero(left_out)": "left_out"},
    ),
    Mistake(
        "rows counted from 1",
        "The rows were taken to be 1 to n. They are 0 to n - 1.",
        body="return np.setdiff1d(np.arange(1, n + 1), sample)",
    ),
    Mistake(
        "stops at the largest index drawn",
        "Rows after the largest index in the sample are missing. Look at all n rows.",
        body="return np.flatnonzero(np.bincount(sample) == 0)",
    ),
    Mistake(
        "indices inside a tuple",
        "np.where and np.nonzero return a tuple with one array for each axis. Return the array.",
        {"np.flatnonzero": "np.nonzero"},
    ),
]

INCLUSION_PROBABILITY = [
    Mistake(
        "the limit for every n",
        "This is the limit, 1 - 1/e. For a given n the chance is somewhat higher.",
        body="return 1 - np.exp(-1)",
    ),
    Mistake(
        "0.632 for every n",
        "0.632 is right only for very large tables. Work the chance out for this n.",
        body="return 0.632",
    ),
    Mistake(
        "chance of being left out",
        "This is the chance that every draw misses the row. You want the opposite event.",
        body="return (1 - 1 / n) ** n",
    ),
    Mistake(
        "one draw only",
        "This is the chance that one draw picks the row. A sample has n draws.",
        body="return 1 / n",
    ),
    Mistake(
        "one draw too few",
        "This is the chance for n - 1 draws. A sample has n.",
        body="return 1 - (1 - 1 / n) ** max(n - 1, 1)",
    ),
    Mistake(
        "two thirds",
        "Two thirds is only a rough figure. Work the chance out for this n.",
        body="return 2 / 3",
    ),
]

FIT = "fit(X[sample], y[sample])"
MEAN = "np.mean(errors)"
ORIGINAL_DATA = Mistake(
    "fitted on the original data",
    "Every model was fitted on the whole table. Each must train on its own sample's rows.",
    {FIT: "fit(X, y)"},
)
COLLAPSED = Mistake(
    "repeats collapsed",
    "Each model saw its rows once. A row that the sample lists twice must be there twice.",
    {FIT: "fit(X[np.unique(sample)], y[np.unique(sample)])"},
)
ONLY_X = Mistake(
    "only X resampled",
    "X was resampled and y was not, so rows lost their targets. Pick the same rows of both.",
    {FIT: "fit(X[sample], y)"},
)
SUMMED = Mistake(
    "scores summed",
    "This is the sum of the samples' scores. Return their mean.",
    {MEAN: "np.sum(errors)"},
)
EQUAL_SAMPLES = Mistake(
    "equal samples merged",
    "Two equal samples were counted as one. Each counts, however often it comes.",
    {"in samples": "in {tuple(s): s for s in samples}.values()"},
)
ON_THE_SAMPLE = "Each model was scored on its own sample, which gives its training error. "
SWAPPED = "The loss got the predictions first. It takes the true values first."
ALL_ROWS = "loss(y, predict(X))"

BOOTSTRAP_ERROR = [
    Mistake(
        "scored on the sample",
        ON_THE_SAMPLE + "Score it on all n rows of the table.",
        {ALL_ROWS: "loss(y[sample], predict(X[sample]))"},
    ),
    Mistake(
        "scored out of bag",
        "Only the rows left out were scored. That is the next exercise: here all n rows count.",
        {
            f"errors.append({ALL_ROWS})": "rows = out_of_bag(len(y), sample)\n"
            "    if len(rows):\n"
            "        errors.append(loss(y[rows], predict(X[rows])))"
        },
    ),
    Mistake("loss arguments swapped", SWAPPED, {ALL_ROWS: "loss(predict(X), y)"}),
    Mistake(
        "loss ignored",
        "This is the share of wrong predictions. Score with the loss that was passed in.",
        {ALL_ROWS: "np.mean(y != predict(X))"},
    ),
    Mistake(
        "squared error for the loss",
        "This is the mean squared error. Score with the loss that was passed in.",
        {ALL_ROWS: "np.mean((y - predict(X)) ** 2)"},
    ),
    Mistake(
        "divided by n",
        "The scores' sum was divided by the number of rows. There is one score for each sample.",
        {MEAN: "np.sum(errors) / len(y)"},
    ),
    Mistake(
        "first sample only",
        "This is the first sample's score alone. Does the function return inside its loop?",
        {MEAN: "errors[0]"},
    ),
    Mistake(
        "one-class samples skipped",
        "A sample that holds a single class was skipped. It counts like any other.",
        {"in samples:": "in [s for s in samples if len(set(y[s])) > 1]:"},
    ),
    ORIGINAL_DATA,
    COLLAPSED,
    ONLY_X,
    SUMMED,
    EQUAL_SAMPLES,
]

UNSEEN_ROWS = "loss(y[unseen], predict(X[unseen]))"
BOOTSTRAP_OOB_ERROR = [
    Mistake(
        "scored on all rows",
        "Each model was scored on all n rows. Score it only on those that its sample left out.",
        body="return bootstrap_error(X, y, fit, loss, samples)",
    ),
    Mistake(
        "scored on the sample",
        ON_THE_SAMPLE + "Score it on the rows that the sample left out.",
        {UNSEEN_ROWS: "loss(y[sample], predict(X[sample]))", "len(unseen) > 0": "True"},
    ),
    Mistake(
        "loss of no rows",
        "A sample that holds every row leaves nothing to score, and the mean of nothing is NaN. "
        "Skip that sample.",
        {"len(unseen) > 0": "True"},
    ),
    Mistake(
        "skipped samples counted",
        "A sample that left no row out counted as a score of 0. Leave it out of the mean too.",
        {MEAN: "np.sum(errors) / len(samples)"},
    ),
    Mistake(
        "row 0 taken for no rows",
        "A sample that leaves out only row 0 was skipped. any() asks whether an index is other "
        "than 0: ask how many indices there are.",
        {"len(unseen) > 0": "np.any(unseen)"},
    ),
    Mistake(
        "perfect scores dropped",
        "A score of 0 was taken for no score. A model that makes no mistake counts too.",
        {MEAN: "np.mean([error for error in errors if error])"},
    ),
    Mistake(
        "indices negated like a mask",
        "~ turns a boolean mask inside out, but turns the index i into -i - 1. "
        "Find the rows that are not in the sample.",
        {"out_of_bag(len(y), sample)": "~sample"},
    ),
    Mistake(
        "rows pooled",
        "All out-of-bag rows were pooled, so samples with more of them weigh more. "
        "Here each sample gives one score, and the scores count equally.",
        {f"errors.append({UNSEEN_ROWS})": f"errors += [{UNSEEN_ROWS}] * len(unseen)"},
    ),
    Mistake(
        "loss arguments swapped", SWAPPED, {UNSEEN_ROWS: "loss(predict(X[unseen]), y[unseen])"}
    ),
    ORIGINAL_DATA,
    COLLAPSED,
    ONLY_X,
    SUMMED,
]

BLEND = "0.368 * training_error + 0.632 * unseen_error"
BOOTSTRAP_632_ERROR = [
    Mistake(
        "weights swapped",
        "The weights are the wrong way round. The out-of-bag error gets the larger one.",
        {BLEND: "0.632 * training_error + 0.368 * unseen_error"},
    ),
    Mistake(
        "bootstrap error for training error",
        "bootstrap_error stands where the training error belongs. That comes from one model, "
        "fitted on the table itself.",
        {ALL_ROWS: "bootstrap_error(X, y, fit, loss, samples)"},
    ),
    Mistake(
        "bootstrap error for out-of-bag error",
        "The larger weight went to bootstrap_error. It belongs to the out-of-bag error.",
        {"bootstrap_oob_error(": "bootstrap_error("},
    ),
    Mistake(
        "training error of the samples",
        "The training error was averaged over the samples' models. It comes from one model, "
        "fitted on all n rows.",
        {ALL_ROWS: "np.mean([loss(y[s], fit(X[s], y[s])(X[s])) for s in samples])"},
    ),
    Mistake(
        "weights worked out from n",
        "The weights came from inclusion_probability. The estimate uses 0.368 and 0.632 for any n.",
        {BLEND: "training_error + inclusion_probability(len(y)) * (unseen_error - training_error)"},
    ),
    Mistake(
        "weights not rounded",
        "Very close: the weights came from 1/e. The estimate uses exactly 0.368 and 0.632.",
        {BLEND: "unseen_error + (training_error - unseen_error) / np.e"},
    ),
    Mistake("loss arguments swapped", SWAPPED, {ALL_ROWS: "loss(predict(X), y)"}),
]

ON_A_SAMPLE = "statistic(data[sample])"
BOOTSTRAP_REPLICATES = [
    Mistake(
        "statistic of the indices",
        "The statistic got the row indices. Give it the rows of the data that they point to.",
        {ON_A_SAMPLE: "statistic(sample)"},
    ),
    Mistake(
        "statistic of the original data",
        "Every replicate is the statistic of the whole table. Each needs its own sample's rows.",
        {ON_A_SAMPLE: "statistic(data)"},
    ),
    Mistake(
        "repeats collapsed",
        "Each row was used once at most. A row that the sample lists twice counts twice.",
        {"data[sample]": "data[np.unique(sample)]"},
    ),
    Mistake(
        "statistic ignored",
        "These are the samples' means. Use the statistic that was passed in.",
        {"statistic(": "np.mean("},
    ),
    Mistake(
        "replicates sorted",
        "The values are right, but sorted. Keep them in the order of the samples.",
        {"np.array(": "np.sort("},
    ),
    Mistake(
        "stored as integers",
        "The replicates lost their fractions. A statistic of integers need not be an integer.",
        {"in samples])": "in samples]).astype(data.dtype)"},
    ),
]

SPREAD = "np.std(replicates, ddof=1)"
STANDARD_ERROR = [
    Mistake(
        "divided by root B",
        "Dividing by the root of B gives the error of the replicates' mean, which more samples "
        "would shrink to 0. The spread of the replicates is already the standard error.",
        {SPREAD: f"{SPREAD} / np.sqrt(len(replicates))"},
    ),
    Mistake(
        "variance over B",
        "The variance was divided by B, as NumPy does unless told otherwise. Divide by B - 1.",
        {", ddof=1": ""},
    ),
    Mistake(
        "variance over B, and divided by root B",
        "Two things. The replicates' spread is already the standard error, so the root of B has no "
        "place here. And their variance divides by B - 1, where NumPy's default is B.",
        {SPREAD: "np.std(replicates) / np.sqrt(len(replicates))"},
    ),
    Mistake(
        "no square root",
        "This is the variance. A standard error is in the statistic's own units.",
        {"np.std": "np.var"},
    ),
]

QUANTILES = "np.quantile(replicates, [tail, 1 - tail])"
PERCENTILE_INTERVAL = [
    Mistake(
        "alpha not halved",
        "Each tail got the whole share that lies outside. The two tails split it between them.",
        {"(1 - level) / 2": "1 - level"},
    ),
    Mistake(
        "shares given as per cent",
        "Both ends are near the smallest replicate. np.percentile counts from 0 to 100.",
        {"np.quantile": "np.percentile"},
    ),
    Mistake(
        "level ignored",
        "This is the 95% interval, whatever the level. Work the tails out from level.",
        {"(1 - level) / 2": "0.025"},
    ),
    Mistake(
        "ends reversed",
        "The high end came first. Return (low, high).",
        {"low, high =": "high, low ="},
    ),
    Mistake(
        "replicates not sorted",
        "The ends were read from the replicates as they came. Percentiles need them in order.",
        {QUANTILES: "replicates[[int(len(replicates) * p) for p in (tail, 1 - tail)]]"},
    ),
    Mistake(
        "normal interval",
        "This is the mean plus or minus some standard errors. Read the ends off the replicates.",
        body="""
        from statistics import NormalDist
        reach = NormalDist().inv_cdf((1 + level) / 2) * np.std(replicates, ddof=1)
        return np.mean(replicates) - reach, np.mean(replicates) + reach
        """,
    ),
]
