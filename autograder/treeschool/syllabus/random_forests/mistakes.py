from treeschool.syllabus import Mistake

OTHER_RANDOMNESS = (
    "Some randomness comes from elsewhere, such as np.random or a new generator. "
    "Take all of it from rng, so that a seed repeats the run."
)
OWN_SEED = "A generator with a fixed seed was made inside the function. Use the rng that you get."

DRAW_FEATURES = [
    Mistake(
        "drawn with replacement",
        "A column can come twice, which leaves the split fewer choices. Draw without replacement.",
        {", replace=False": ""},
    ),
    Mistake(
        "last column never drawn",
        "Some sets never come. Can your draw reach every column, the last one included?",
        {"choice(d,": "choice(d - 1,"},
    ),
    Mistake(
        "columns counted from 1",
        "The columns run from 1 to d. NumPy counts them from 0.",
        {"return ": "return 1 + "},
    ),
    Mistake(
        "the same columns every time",
        "Every call gives the same columns. Draw from the rng that you get, and seed no other.",
        {"rng.": "np.random.default_rng(0)."},
    ),
    Mistake("randomness from elsewhere", OTHER_RANDOMNESS, {"rng.": "np.random.default_rng()."}),
]

DRAW = "draw_features(X.shape[1], max_features, rng)"
SUBSET_SPLIT = [
    Mistake(
        "subset position used as a column",
        "find_split numbers the columns of the narrow table that it got. Turn its number back into "
        "a column of X.",
        {"drawn[position]": "position"},
    ),
    Mistake(
        "drawn with replacement",
        "Columns win that would lose to any full draw. Were some drawn twice? Use draw_features.",
        {DRAW: "rng.integers(X.shape[1], size=max_features)"},
    ),
    Mistake(
        "the same columns every time",
        "find_split sees the same columns in every call. Give it only a fresh draw from rng.",
        body="return find_split(X, y)",
    ),
    Mistake(
        "crash when there is no cut",
        "find_split can return None, which has no two parts. Test for it before you unpack.",
        {"split is None": "False"},
    ),
    Mistake(
        "draws again when there is no cut",
        "None never came back. When the drawn columns allow no cut, do not try others.",
        {"return None": "return find_split(X, y)"},
    ),
    Mistake(
        "randomness from elsewhere",
        OTHER_RANDOMNESS,
        {"max_features, rng": "max_features, np.random.default_rng()"},
    ),
]

RANDOM_SPLIT = "return subset_split(X, y, find_split, max_features, rng)"
GROW = "return grow_nodes(X, y, None, random_split, mean_leaf)"
GROW_RANDOM_TREE = [
    Mistake(
        "features drawn once per tree",
        "The columns were drawn once for the whole tree. Each node draws its own, from all d.",
        {
            RANDOM_SPLIT: "return subset_split(X, y, find_split, max_features, "
            "np.random.default_rng(seed))",
            GROW: f"seed = rng.integers(2**32)\n{GROW}",
        },
    ),
    Mistake(
        "no fresh draws",
        "Every call grows the same tree. Ask subset_split for each cut, with the rng that you get.",
        {RANDOM_SPLIT: "return find_split(X, y)"},
    ),
    Mistake(
        "equal targets split",
        "A node whose targets are all equal was split. It has nothing left to learn.",
        {"np.all(y == y[0])": "len(y) == 1"},
    ),
    Mistake(
        "close targets taken as equal",
        "Targets near 1e7 that differ were left in one leaf. np.allclose is too lenient there.",
        {"np.all(y == y[0])": "np.allclose(y, y[0])"},
    ),
    Mistake(
        "median leaf",
        "A leaf holds the median of its targets. Squared error is least at their mean.",
        {"np.mean(y)": "np.median(y)"},
    ),
    Mistake(
        "randomness from elsewhere",
        OTHER_RANDOMNESS,
        {"max_features, rng": "max_features, np.random.default_rng()"},
    ),
]

SAMPLE = "sample = bootstrap_indices(len(y), rng)"
FIT_FOREST = [
    Mistake(
        "no bootstrap",
        "Every tree got each row exactly once. Draw the rows with replacement.",
        {SAMPLE: "sample = rng.permutation(len(y))"},
    ),
    Mistake(
        "one sample for all trees",
        "One bootstrap sample served every tree. Draw a new one for each.",
        {SAMPLE: "pass", "trees = []": f"trees = []\n{SAMPLE}"},
    ),
    Mistake(
        "targets not sampled with their rows",
        "The rows of X lost their targets. Index X and y by one and the same sample.",
        {"y[sample]": "y"},
    ),
    Mistake(
        "too few rows",
        "A sample has fewer than n rows. It has exactly n, and the repeats stay in.",
        {SAMPLE: "sample = np.unique(bootstrap_indices(len(y), rng))"},
    ),
    Mistake(
        "last row never drawn",
        "Can your draw reach the last row? rng.integers already leaves out its upper end.",
        {SAMPLE: "sample = rng.integers(len(y) - 1, size=len(y))"},
    ),
    Mistake(
        "every tree seeded alike",
        "Each tree got a generator in the same state, so all draw the same features. Pass rng on.",
        {"y[sample], rng": "y[sample], np.random.default_rng(0)"},
    ),
    Mistake(
        "a seed of its own", OWN_SEED, {"trees = []": "trees, rng = [], np.random.default_rng(0)"}
    ),
    Mistake(
        "randomness from elsewhere",
        OTHER_RANDOMNESS,
        {"len(y), rng": "len(y), np.random.default_rng()"},
    ),
]

PREDICT_FOREST = [
    Mistake(
        "trees added up",
        "The trees' predictions were added. A forest takes their mean.",
        {"np.mean": "np.sum"},
    ),
    Mistake(
        "averaged over the rows",
        "This is one mean for each tree. You need one for each row, taken across the trees.",
        {"axis=0": "axis=1"},
    ),
    Mistake(
        "median of the trees",
        "This is the median of the trees' predictions. A forest takes their mean.",
        {"np.mean": "np.median"},
    ),
    Mistake(
        "only the last tree",
        "This is the last tree's prediction alone. Was it overwritten in each turn of a loop?",
        {"in trees]": "in trees[-1:]]"},
    ),
    Mistake(
        "rows on a threshold go right",
        "A row that equals the threshold went right. It goes left.",
        {"<= node[": "< node["},
    ),
]

CHILDREN = 'waiting += [node["left"], node["right"]]'
SPLIT_COUNTS = [
    Mistake(
        "only the roots counted",
        "Only each tree's first question was counted. Visit the nodes below it too.",
        {CHILDREN: "pass"},
    ),
    Mistake(
        "only the left side visited",
        "Only the left child of each node was followed. Both children can hold questions.",
        {CHILDREN: 'waiting += [node["left"]]'},
    ),
    Mistake(
        "only the last tree",
        "These are the last tree's counts. Do not start again from 0 for each tree.",
        {"list(trees)": "trees[-1:]"},
    ),
    Mistake(
        "column 0 taken for a leaf",
        "Nodes that ask about column 0 were taken for leaves. In an `if`, 0 counts as False.",
        {'node.get("left") is not None': 'node.get("feature")'},
    ),
    Mistake(
        "unused last columns left out",
        "The counts stop at the last column that is used. There must be d of them.",
        {"return counts": 'return np.trim_zeros(counts, "b")'},
    ),
]

SHUFFLE = "rng.permutation(X[:, feature])"
PERMUTATION_IMPORTANCE = [
    Mistake(
        "columns not put back",
        "Several columns were shuffled at once. Start from X again for each one. A slice of an "
        "array is a view, so it is no backup.",
        {"    shuffled = X.copy()": "    shuffled = shuffled if feature else X.copy()"},
    ),
    Mistake(
        "baseline not subtracted",
        "These are the losses after shuffling. Importance is how far they exceed the loss on X.",
        {" - baseline": ""},
    ),
    Mistake(
        "sign reversed",
        "The sign is reversed. A column that the model needs has a positive importance.",
        {"return rises": "return -rises"},
    ),
    Mistake(
        "arguments of loss swapped",
        "loss got the predictions first. Not every loss is symmetric: the true values go first.",
        {"y, predict(X)": "predict(X), y", "y, predict(shuffled)": "predict(shuffled), y"},
    ),
    Mistake(
        "repeats added up",
        "The rises of the repeats were added. Take their mean.",
        {"rises.mean": "rises.sum"},
    ),
    Mistake(
        "one shuffle only",
        "A column was not shuffled afresh for each of the n_repeats.",
        {SHUFFLE: f"shuffled[:, feature] if repeat else {SHUFFLE}"},
    ),
    Mistake(
        "drawn with replacement",
        "The column was resampled, so some values came twice. A shuffle keeps each value once.",
        {SHUFFLE: "rng.choice(X[:, feature], size=len(X))"},
    ),
    Mistake(
        "negative importance hidden",
        "An importance below 0 was raised to 0. Return it as it is.",
        {"rises.mean(axis=1)": "np.maximum(rises.mean(axis=1), 0)"},
    ),
    Mistake(
        "a seed of its own",
        OWN_SEED,
        {"baseline = ": "rng = np.random.default_rng(0)\nbaseline = "},
    ),
    Mistake("randomness from elsewhere", OTHER_RANDOMNESS, {"rng.": "np.random.default_rng()."}),
]
