"""Known mistakes. Those that regression trees share are named, so that they can be used there."""

from treeschool.syllabus import Mistake

NO_POSITIONS = "np.bincount takes only whole numbers from 0 up. Labels can also be -1, or words."

MAJORITY_LABEL = [
    Mistake(
        "position for label",
        "This is the position of the top count. Return the label that stands at that position.",
        {"classes[np.argmax(counts)]": "np.argmax(counts)"},
    ),
    Mistake(
        "count for label",
        "This is how often the commonest label occurs. Return the label itself.",
        {"classes[np.argmax(counts)]": "np.max(counts)"},
    ),
    Mistake(
        "position used in y",
        "The top count's position belongs to the list of distinct labels, but was used in y.",
        {"classes[np.argmax": "y[np.argmax"},
    ),
    Mistake(
        "rounded mean",
        "A rounded mean is a majority only for labels 0 and 1. Count each label instead.",
        body="return round(np.mean(y))",
    ),
    Mistake("labels used as positions", NO_POSITIONS, body="return np.argmax(np.bincount(y))"),
    Mistake(
        "largest label",
        "This is the largest label. `max` of a dict compares its keys, not their counts.",
        {"np.argmax(counts)": "-1"},
    ),
    Mistake(
        "label and count",
        "This is the label together with its count. Return the label alone.",
        {"classes[np.argmax(counts)]": "classes[np.argmax(counts)], np.max(counts)"},
    ),
]

DIFFERENT = "(x[:-1] != x[1:]) & ~np.isnan(x[:-1])"
BIG_ENOUGH = "np.minimum(n_left, len(x) - n_left) >= min_samples_leaf"
NEXT_COLUMN = "order = np.argsort(X[:, feature])"
CLASSES = "np.unique(y)"
CLASS_COSTS = "total_impurity(left) + total_impurity(right)"

SOME_THRESHOLDS = "Percentiles, or a sample of the values, leave gaps untried. Try every gap."
ONE_THRESHOLD = (
    "Only one threshold was tried in each column, such as its mean or its median. Try every gap "
    "between values."
)


def only_at(thresholds: str) -> dict[str, str]:
    """Try only the cuts that these thresholds make in the sorted column x."""
    return {DIFFERENT: f"np.diff(np.searchsorted(np.sort({thresholds}), x)) > 0"}


SEARCH = [
    Mistake("only the mean tried", ONE_THRESHOLD, only_at("[np.mean(x)]")),
    Mistake("only the median tried", ONE_THRESHOLD, only_at("[np.median(x)]")),
    Mistake(
        "a grid of thresholds",
        "Evenly spaced or rounded thresholds miss cuts between values that lie close together. "
        "Take the candidates from the column's own values.",
        only_at("np.linspace(x[0], x[-1], 1000)"),
    ),
    Mistake("only percentiles tried", SOME_THRESHOLDS, only_at("np.percentile(x, range(101))")),
    Mistake("only quartiles tried", SOME_THRESHOLDS, only_at("np.percentile(x, [25, 50, 75])")),
    Mistake(
        "midpoints of the unsorted column",
        "The thresholds lie between rows that follow one another in X. Sort the values first.",
        only_at("X[1:, feature] / 2 + X[:-1, feature] / 2"),
    ),
    Mistake(
        "threshold on the value above the cut",
        "The threshold is the value just above the best cut, as if `<` sent rows left. With `<=` "
        "that value goes left too.",
        {"middle if middle < x[i + 1] else x[i]": "x[i + 1]"},
    ),
    Mistake(
        "cuts between equal values",
        "A cut was scored between two equal values, but no threshold can part those.",
        {DIFFERENT: "n_left > 0", NEXT_COLUMN: 'order = np.argsort(X[:, feature], kind="stable")'},
    ),
    Mistake(
        "first cut skipped",
        "The cut just above a column's smallest value was never tried.",
        {DIFFERENT: "(x[:-1] != x[1:]) & (x[:-1] > x[0])"},
    ),
    Mistake(
        "last cut skipped",
        "The cut just below a column's largest value was never tried.",
        {DIFFERENT: "(x[:-1] != x[1:]) & (x[1:] < x[-1])"},
    ),
    Mistake(
        "x sorted without y",
        "The column was sorted and y was not, so rows lost their y. Put both in the same order.",
        {NEXT_COLUMN: "order = np.arange(len(y))", "X[order, feature]": "np.sort(X[:, feature])"},
    ),
    Mistake(
        "best reset for each column",
        "This is the best cut of the last column. Keep the best so far across all the columns.",
        {"if cost < lowest:": "if cost < np.inf:"},
    ),
    Mistake(
        "best score never updated",
        "This is simply the last cut tried. When a cut beats the best so far, keep its score too.",
        {"costs, np.inf)": "-n_left, np.inf)", "if cost < lowest:": "if cost < np.inf:"},
    ),
    Mistake(
        "only the first column tried",
        "This is the best cut of the first column. Return only when all the columns are done.",
        {"range(X.shape[1])": "range(1)"},
    ),
    Mistake(
        "a pair of Nones",
        "When no cut is legal, return None itself, not a pair.",
        {"return best": "return best or (None, None)"},
    ),
    Mistake(
        "crash on a constant column",
        "A column with one value has no cuts, so there is no best among them. Skip it.",
        {"if not legal.any():": "if np.argmin(np.diff(np.unique(x))) < 0 or not legal.any():"},
    ),
    Mistake(
        "min_samples_leaf ignored",
        "A cut is legal only if each side gets at least min_samples_leaf rows.",
        {">= min_samples_leaf": ">= 1"},
    ),
    Mistake(
        "only the left side counted",
        "The right side has too few rows. min_samples_leaf holds for both sides.",
        {BIG_ENOUGH: "n_left >= min_samples_leaf"},
    ),
    Mistake(
        "a side of exactly min_samples_leaf refused",
        "A side with exactly min_samples_leaf rows is legal.",
        {">= min_samples_leaf": "> min_samples_leaf"},
    ),
    Mistake(
        "left side counted one short",
        "A left side of exactly min_samples_leaf rows was refused. A cut after position i has "
        "i + 1 rows on its left.",
        {BIG_ENOUGH: BIG_ENOUGH.replace("(n_left,", "(n_left - 1,")},
    ),
    Mistake(
        "gives up when the best cut is not legal",
        "When the best cut is not legal, a worse one may be. Leave out the illegal cuts before "
        "you choose.",
        {
            f"legal &= {BIG_ENOUGH}": "pass",
            "return best": "n = best and np.sum(X[:, best[0]] <= best[1])\n"
            "return best if best and min(n, len(y) - n) >= min_samples_leaf else None",
        },
    ),
]
NO_GAIN = "A legal cut that gains nothing is still a cut. Return None only when no cut is legal."

BEST_SPLIT = [
    *SEARCH,
    Mistake(
        "sides not weighted",
        "The two sides count equally here. Weight each by its share of the rows.",
        {"counts * surprise": "p * surprise"},
    ),
    Mistake(
        "weights swapped",
        "Each side got the other's weight. Weight each by its own share of the rows.",
        {"counts * surprise": "p * surprise * (len(y) - counts.sum(axis=1, keepdims=True))"},
    ),
    Mistake(
        "worst cut",
        "This is the worst cut. The best has the highest gain, so the lowest impurity left over.",
        {CLASS_COSTS: f"-({CLASS_COSTS})"},
    ),
    Mistake(
        "entropy without its minus",
        "By entropy this is the worst cut. Logs of shares are negative, so entropy needs a minus.",
        {"-np.log2": "np.log2"},
    ),
    Mistake("labels used as positions", NO_POSITIONS, {CLASSES: "np.flatnonzero(np.bincount(y))"}),
    Mistake(
        "labels made into positions",
        NO_POSITIONS,
        {CLASSES: "np.flatnonzero(np.bincount(y.astype(int)))"},
    ),
    Mistake(
        "only labels 0 and 1 counted",
        "Only the labels 0 and 1 were counted. Count whichever labels y holds.",
        {f"y[:, None] == {CLASSES}": "np.array([[v == 0, v == 1] for v in y.tolist()])"},
    ),
    Mistake(
        "always entropy",
        'Entropy was used although criterion is "gini".',
        {'criterion == "gini"': "False"},
    ),
    Mistake(
        "always Gini",
        'Gini impurity was used although criterion is "entropy".',
        {'criterion == "gini"': "True"},
    ),
    Mistake(
        "None at zero gain",
        NO_GAIN,
        {"None, np.inf": "None, total_impurity(is_class.sum(axis=0)[None])[0] - 1e-9"},
    ),
]

AT_LIMIT = "depth == max_depth"
FIND = "split = None if finished else find_split(X, y)"
TAKE = "feature, threshold = split"
NOT_A_NUMBER = "max_depth can be None, which has no order and no arithmetic. Test for it first."
TOO_SHALLOW = (
    "The tree stops one level early. The root is at depth 0, so max_depth=1 allows one cut."
)

GROWTH = [
    Mistake(
        "one level too deep",
        "The tree is one level too deep. Depth counts edges, so max_depth=0 is a single leaf.",
        {AT_LIMIT: "depth - 1 == max_depth"},
    ),
    Mistake(
        "one level too shallow",
        TOO_SHALLOW,
        {AT_LIMIT: "(max_depth is not None and depth + 1 >= max_depth)"},
    ),
    Mistake("root counted as depth 1", TOO_SHALLOW, {AT_LIMIT: "depth + 1 == max_depth"}),
    Mistake("None compared with a depth", NOT_A_NUMBER, {AT_LIMIT: "depth >= max_depth"}),
    Mistake("None minus one", NOT_A_NUMBER, {TAKE: f"{TAKE}; max_depth - 1"}),
    Mistake(
        "no limit taken for max_depth=0",
        "max_depth=None was treated like 0. Both are false in an `if`, so compare with 0.",
        {AT_LIMIT: "depth == (max_depth or 0)"},
    ),
    Mistake(
        "max_depth never reached",
        "max_depth stops nothing. Either it is never tested, or a depth counter that the calls "
        "share has already run past it. Give each node its own depth.",
        {AT_LIMIT: "False"},
    ),
    Mistake(
        "a depth counter kept between calls",
        "Any max_depth stops the tree at its root. A depth counter in a global or a default list "
        "does that, as it counts on from the last call. Give each node its own depth.",
        {AT_LIMIT: "max_depth is not None"},
    ),
    Mistake(
        "max_depth=0 taken for no limit",
        "max_depth=0 was treated like None. Both are false in an `if`, so compare with None.",
        {AT_LIMIT: "(max_depth and depth == max_depth)"},
    ),
    Mistake(
        "limit not passed down",
        "Only the root obeys max_depth. Each child must learn that it has one level less to spend.",
        {AT_LIMIT: "max_depth == 0"},
    ),
    Mistake(
        "one shared depth counter",
        "A branch ran out of depth too soon, as when another branch uses it up. A node is one "
        "level below its parent, so it needs its own depth, not a counter that the tree shares.",
        {
            "root = {}": "root, cuts = {}, 0",
            AT_LIMIT: "cuts == max_depth",
            TAKE: "(feature, threshold), cuts = split, cuts + 1",
        },
    ),
    Mistake(
        "crash when no cut exists",
        "Equal rows with different y cannot be parted, so there is no split. Make a leaf there.",
        {"if split is None:": "if finished:"},
    ),
    Mistake(
        "endless recursion on equal rows",
        "The recursion never ends. Equal rows with different y cannot be parted: make a leaf.",
        # The error is raised at once, to spare the judge a thousand levels.
        {FIND: f"{FIND}\n        if not (split or finished):\n            raise RecursionError"},
    ),
    Mistake(
        "pure nodes split",
        "A node whose y are all equal is a leaf, even though a legal cut exists.",
        {" or np.all(y == y[0])": ""},
    ),
    Mistake(
        "sides swapped",
        "The children are swapped. Rows at or below the threshold go left.",
        {"<= threshold": "> threshold"},
    ),
    Mistake(
        "a bare value for a leaf",
        'A leaf is a dict too. Put its answer under the key "value".',
        {
            "return root": "def bare(t):\n"
            '        return t.get("value", t | {k: bare(t[k]) for k in {"left", "right"} & {*t}})\n'
            "    return bare(root)"
        },
    ),
]
DEPTH_AS_SIZE = "max_depth went to the split search as its min_samples_leaf. Leave that at 1."
STOPS_EARLY = "Growth stopped where no cut gains anything. Cut anyway: the next level may gain."

GROW_TREE = [
    *GROWTH,
    Mistake(
        "stops at zero gain",
        STOPS_EARLY,
        {
            FIND: f"""{FIND}
        if split:
            is_class = y[:, None] == np.unique(y)
            left = X[:, split[0]] <= split[1]
            split = None if np.allclose(is_class[left].mean(0), is_class.mean(0)) else split"""
        },
    ),
    Mistake(
        "criterion ignored",
        "The cuts are chosen by entropy whatever criterion says. Hand it to best_split.",
        {"best_split(X, y, criterion)": "best_split(X, y)"},
    ),
    Mistake(
        "criterion not passed down",
        "Only the root uses criterion. Its children fall back on the default.",
        {"find_split(X, y)\n": "(best_split if depth else find_split)(X, y)\n"},
    ),
    Mistake(
        "max_depth used as min_samples_leaf",
        DEPTH_AS_SIZE,
        {"best_split(X, y, criterion)": "best_split(X, y, criterion, max_depth or 1)"},
    ),
    Mistake(
        "labels used as positions", NO_POSITIONS, {"majority_label(y)": "np.bincount(y).argmax()"}
    ),
    Mistake(
        "first label in the leaf",
        "A leaf holds its first row's label. A leaf that is still mixed needs the commonest.",
        {"majority_label(y)": "y[0]"},
    ),
]

ASKS = 'row[node["feature"]] <= node["threshold"]'
ON_THE_THRESHOLD = Mistake(
    "< for <=",
    "A row that equals the threshold went right. It goes left, as it did when the tree was grown.",
    {ASKS: ASKS.replace("<=", "<")},
)
WALK = [
    ON_THE_THRESHOLD,
    Mistake(
        "sides swapped",
        "Rows go the wrong way. At or below the threshold is left.",
        {ASKS: ASKS.replace("<=", ">")},
    ),
    Mistake(
        "a leaf of 0 taken for no leaf",
        "A leaf that holds 0 was taken for an inner node, because 0 is false in an `if`. Look at "
        "which keys the node has.",
        {'node.get("left") is not None': 'not node.get("value")'},
    ),
    Mistake(
        "column 0 taken for no column",
        "A node that asks about column 0 was taken for a leaf, because 0 is false in an `if`.",
        {'node.get("left") is not None': 'node.get("feature")'},
    ),
    Mistake(
        "not back to the root",
        "Every row got the first row's answer. Each row starts again from the root.",
        {"leaf_value(tree, row)": "leaf_value(tree, X[0])"},
    ),
]

PREDICT_TREE = [
    *WALK,
    Mistake(
        "an array of numbers for the labels",
        "The result was made as an array of numbers, but labels can be words. Collect them first.",
        {"in X])": "in X], dtype=float)"},
    ),
    Mistake(
        "labels cut short",
        "An array of strings has a fixed width, and it cut the labels short. Collect them first.",
        {'return node["value"]': 'return v[:1] if isinstance(v := node["value"], str) else v'},
    ),
]

TO_THE_LEFT, TO_THE_RIGHT = '(feature, "<=", threshold)', '(feature, ">", threshold)'

TREE_RULES = [
    Mistake(
        "only the last condition",
        "Each rule has only its last condition. A row must meet all of them, from the root down.",
        {"append((path,": "append((path[-1:],"},
    ),
    Mistake(
        "conditions from the leaf up",
        "The conditions run from the leaf up. Put the root's first.",
        {"append((path,": "append((path[::-1],"},
    ),
    Mistake(
        "signs swapped",
        'The signs are swapped. A step to the left is "<=".',
        {'((node["right"],': '((node["left"] ,', '((node["left"],': '((node["right"],'},
    ),
    Mistake(
        "rules kept between calls",
        "There are more rules than leaves. A global or a default list keeps earlier ones.",
        {"rules = []": 'rules = globals().setdefault("kept", [])'},
    ),
    Mistake(
        "one path shared by all the rules",
        "Conditions from one branch turn up in another, because they share one list. Give each "
        "child a copy.",
        body=f"""
        rules, path = [], []
        def visit(node):
            if "value" in node:
                return rules.append((path, node["value"]))
            feature, threshold = node["feature"], node["threshold"]
            path.append({TO_THE_LEFT})
            visit(node["left"])
            path.append({TO_THE_RIGHT})
            visit(node["right"])
        visit(tree)
        return rules
        """,
    ),
]

IS_MISSING = 'np.isnan(row[node["feature"]])'

POSSIBLE_LABELS = [
    Mistake(
        "NaN never noticed",
        "A missing value went right only. Comparing with NaN is always false, even `== np.nan`.",
        {IS_MISSING: "False"},
    ),
    Mistake(
        "any gap counts at every question",
        "Both branches were followed at a question that the row can answer. Only the column that "
        "is asked about matters.",
        {IS_MISSING: "np.isnan(row).any()"},
    ),
    Mistake(
        "labels repeated",
        "A label is listed once for each leaf that holds it. List it once in all.",
        {"set(), [tree]": "[], [tree]", "found.add": "found.append"},
    ),
    ON_THE_THRESHOLD,
]

FILL_MISSING = [
    Mistake(
        "mean for median",
        "The gaps hold the column's mean. Use its median, which one wild value cannot drag away.",
        {"np.nanmedian": "np.nanmean"},
    ),
    Mistake(
        "medians of X",
        "The medians come from X. Take them from X_train, so that new rows are treated alike.",
        {"(X_train, axis": "(X, axis"},
    ),
    Mistake(
        "one median for the whole table",
        "All the gaps got the same number. Each column has a median of its own.",
        {", axis=0": ""},
    ),
    Mistake(
        "NaN inside the median",
        "The median of values that include NaN is NaN. Leave the gaps of X_train out.",
        {"np.nanmedian": "np.median"},
    ),
]

ONE_HOT = [
    Mistake(
        "categories taken from the column",
        "The columns are those of the values that occur. New rows must get the same columns as "
        "the training rows did, so use `categories`.",
        {"== categories": "== np.unique(column)"},
    ),
    Mistake(
        "categories sorted",
        "The columns are in sorted order. Keep the order of `categories`.",
        {"== categories": "== np.sort(categories)"},
    ),
    Mistake(
        "rows and columns swapped",
        "This has a row for each category. It needs a row for each entry of `column`.",
        {".astype(float)": ".astype(float).T"},
    ),
    Mistake(
        "crash on an unknown value",
        "A value that is not among the categories has no position. Its row is all zeros.",
        body="return np.eye(len(categories))[[list(categories).index(v) for v in column]]",
    ),
]
