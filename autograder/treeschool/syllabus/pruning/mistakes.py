from functools import partial

from treeschool.syllabus import Mistake

ON_THRESHOLD = "A row that lies exactly on the threshold went right. It goes left."
PURE = "A node whose labels are all equal was split. It is a leaf, whatever cut it has."
POSITION = "A leaf holds the position of the top count. Look up the label at that position."

COUNT_LEAVES = [
    Mistake(
        "every node counted",
        "This counts the inner nodes too. Only leaves add to the count.",
        {"return leaves": "return 2 * leaves - 1"},
    ),
    Mistake(
        "questions counted",
        "This is the number of inner nodes. A tree has one more leaf than that.",
        {"return leaves": "return leaves - 1"},
    ),
    Mistake(
        "left side counted twice",
        "The left child was followed twice. The two sides can differ in size.",
        {'node["right"]': 'node["left"]'},
    ),
    Mistake(
        "leaf value 0 taken for no leaf",
        "A leaf that holds 0 was not seen as a leaf. Test for the key, not for a true value.",
        {'node.get("left") is None': 'node.get("value")'},
    ),
]

COUNT_ERRORS = [
    Mistake(
        "right rows counted",
        "This counts the rows that the tree gets right. Count the others.",
        {"y != node": "y == node"},
    ),
    Mistake(
        "rate for a count",
        "This is the share of wrong rows. Return their number.",
        {"errors, waiting": "n = len(y)\nerrors, waiting", "return errors": "return errors / n"},
    ),
    Mistake(
        "sides swapped",
        "Rows above the threshold went left. Left is for rows at or below it.",
        {"<=": ">"},
    ),
    Mistake("< for <=", ON_THRESHOLD, {"<=": "<"}),
    Mistake(
        "always the first column",
        "Every question was put to column 0. Each node names its own feature.",
        {'node["feature"]': "0"},
    ),
]

LEGAL_CUTS = [
    Mistake(
        "minimum itself refused",
        "A side with exactly min_samples_leaf rows was refused. That many is enough.",
        {"n_left >=": "n_left >", "n_right >=": "n_right >"},
    ),
    Mistake(
        "only the left side checked",
        "Only the left side's size was checked. The right side needs as many rows.",
        {" & (n_right >= min_samples_leaf)": ""},
    ),
    Mistake(
        "either side enough",
        "One large enough side was taken as enough. Both sides must be.",
        {" & ": " | "},
    ),
    Mistake(
        "values counted, not rows",
        "Each distinct value was counted once. Rows with equal values all count.",
        {"n_left = ": "x = np.unique(x)\nn_left = "},
    ),
    Mistake("< for <=", ON_THRESHOLD, {'"right"': '"left"'}),
]

# Students recurse, so these mistakes are edits of a recursive answer.
_limited = partial(
    Mistake,
    body="""
    def grow(X, y, depth):
        classes, counts = np.unique(y, return_counts=True)
        leaf = {"value": classes[np.argmax(counts)]}
        if len(classes) == 1 or depth == max_depth or len(y) < min_samples_split:
            return leaf
        split = find_split(X, y, min_samples_leaf)
        if split is None:
            return leaf
        feature, threshold, gain = split
        if min_gain is not None and gain <= min_gain:
            return leaf
        left = X[:, feature] <= threshold
        children = [grow(X[side], y[side], depth + 1) for side in (left, ~left)]
        return dict(feature=feature, threshold=threshold, left=children[0], right=children[1])

    return grow(X, y, 0)
    """,
)
AT_DEPTH = "depth == max_depth"
GROW_LIMITED = [
    _limited(
        "one level too deep",
        "The tree goes one level past max_depth. A node at that depth is already a leaf.",
        {AT_DEPTH: "depth - 1 == max_depth"},
    ),
    _limited(
        "one level too shallow",
        "The tree stops one level early. Depth counts edges, so the root is at depth 0.",
        {AT_DEPTH: "(max_depth is not None and depth + 1 >= max_depth)"},
    ),
    _limited(
        "max_depth 0 taken for no limit",
        "max_depth=0 was read as no limit, because 0 counts as false. Compare with None.",
        {AT_DEPTH: f"(max_depth and {AT_DEPTH})"},
    ),
    _limited(
        "one shared depth counter",
        "One depth counter serves the whole tree, so the left side uses up the right side's.",
        {
            "def grow": "asked = []\ndef grow",
            AT_DEPTH: "len(asked) == max_depth",
            "    left = ": "    asked.append(feature)\n    left = ",
        },
    ),
    _limited(
        "minimum size itself not split",
        "A node with exactly min_samples_split rows became a leaf. Only a smaller one does.",
        {"< min_samples_split": "<= min_samples_split"},
    ),
    _limited(
        "minimum leaf size not passed on",
        "find_split never heard of min_samples_leaf, so it offered cuts that are not legal.",
        {"(X, y, min_samples_leaf)": "(X, y)"},
    ),
    _limited(
        "gave up on an illegal cut",
        "When the best cut of all was not legal, this gave up. Ask for the best legal cut.",
        {
            "(X, y, min_samples_leaf)": "(X, y)",
            "    children = ": "    if min(sum(left), sum(~left)) < min_samples_leaf:\n"
            "        return leaf\n    children = ",
        },
    ),
    _limited(
        "gain equal to the threshold split",
        "A cut that gains exactly min_gain was made. It has to gain more.",
        {"gain <= min_gain": "gain < min_gain"},
    ),
    _limited(
        "min_gain 0 taken for no limit",
        "min_gain=0 was read as no limit, because 0 counts as false. Compare with None.",
        {"min_gain is not None": "min_gain"},
    ),
    _limited(
        "stopped at zero gain",
        "A cut of gain 0 was refused though min_gain is None. It may open the way to good cuts.",
        {"min_gain is not None and gain <= min_gain": "gain <= (min_gain or 0)"},
    ),
    _limited(
        "limits not passed down",
        "The limits on size and gain hold at the root only. Pass them all on to the children.",
        {
            "def grow(X, y, depth)": "def grow(X, y, depth, min_samples_split=2, "
            "min_samples_leaf=1, min_gain=None)",
            "grow(X, y, 0)": "grow(X, y, 0, min_samples_split, min_samples_leaf, min_gain)",
        },
    ),
    _limited("< for <=", ON_THRESHOLD, {"<= threshold": "< threshold"}),
    _limited("pure nodes split", PURE, {"len(classes) == 1 or ": ""}),
    _limited("position for a label", POSITION, {"classes[np.argmax(counts)]": "np.argmax(counts)"}),
]

WORTH = "gain * len(rows)"
SORT = "waiting.sort(key=lambda candidate: candidate[0])"
TIE = (
    "When two leaves are worth the same, Python goes on to compare the rest of their entries, "
    "which it cannot order. Rank them by the number alone, or add a counter."
)
GROW_BEST_FIRST = [
    Mistake(
        "gain not weighted by rows",
        "Leaves were ranked by gain alone. The same gain is worth more on more rows.",
        {WORTH: "gain"},
    ),
    Mistake(
        "largest leaf first",
        "Leaves were ranked by their number of rows alone. Multiply it by the gain.",
        {WORTH: "len(rows)"},
    ),
    Mistake(
        "worst leaf first",
        "The leaf that is worth least was split first. A heap gives its smallest entry.",
        {WORTH: f"-{WORTH}"},
    ),
    Mistake(
        "level by level",
        "Leaves were split in the order that they were made. Pick the best one each time.",
        {SORT: "", "waiting.pop()": "waiting.pop(0)"},
    ),
    Mistake(
        "one leaf too many",
        "The tree has one leaf too many. It has one leaf before any split is made.",
        {"leaves < max_leaves": "leaves <= max_leaves"},
    ),
    Mistake(
        "two leaves counted for a split",
        "Each split was counted as two more leaves. It makes two, but it uses one up.",
        {"leaves += 1": "leaves += 2"},
    ),
    Mistake(
        "crash with budget to spare",
        "When no leaf can be split, this still tries to pick one. Stop with fewer leaves.",
        {"while waiting and ": "while "},
    ),
    # Dicts and arrays raise different errors when they are compared.
    Mistake("dicts compared on a tie", TIE, {"[0])": "[:1] + candidate[3:] + candidate[1:2])"}),
    Mistake("arrays compared on a tie", TIE, {"candidate[0]": "(candidate[0], candidate[2])"}),
    Mistake(
        "stopped at zero gain",
        "A cut of gain 0 was refused. It may open the way to good cuts.",
        {"if split is not None": "if split is not None and split[2] > 0"},
    ),
    Mistake("< for <=", ON_THRESHOLD, {"<= threshold": "< threshold"}),
    Mistake("pure nodes split", PURE, {'np.any(y[rows] != leaf["value"])': "True"}),
]

_pruned = partial(
    Mistake,
    body="""
    def commonest(y):
        classes, counts = np.unique(y, return_counts=True)
        return classes[np.argmax(counts)]

    def first_leaf(node):
        return first_leaf(node["left"]) if "left" in node else node

    def prune(node, X, y, V, v):
        if "left" not in node:
            return node
        a, b = (rows[:, node["feature"]] <= node["threshold"] for rows in (X, V))
        left = prune(node["left"], X[a], y[a], V[b], v[b])
        right = prune(node["right"], X[~a], y[~a], V[~b], v[~b])
        kept, leaf = node | {"left": left, "right": right}, {"value": commonest(y)}
        if count_errors(leaf, V, v) <= count_errors(kept, V, v):
            return leaf
        return kept

    return prune(tree, X_train, y_train, X_val, y_val)
    """,
)
IF = "if count_errors"
PRUNE_TREE = [
    _pruned(
        "root never considered",
        "The root was never considered. It can become a leaf like any other node.",
        {IF: "if node is not tree and count_errors"},
    ),
    _pruned(
        "one level only",
        "Only the lowest questions were considered. Go on up, to every inner node.",
        {IF: "if count_leaves(node) == 2 and count_errors"},
    ),
    _pruned(
        "only nodes with two leaves",
        "A node was considered only when both children were leaves. Any subtree can go at once.",
        {IF: "if count_leaves(kept) == 2 and count_errors"},
    ),
    _pruned(
        "top-down",
        "A node was judged by its subtree before pruning. Prune the children first, then compare.",
        {"count_errors(kept": "count_errors(node"},
    ),
    _pruned(
        "label from a child",
        "A new leaf took its label from a child. Count the training rows that reach the node.",
        {'{"value": commonest(y)}': "first_leaf(left)"},
    ),
    _pruned(
        "label from the validation rows",
        "A new leaf took its label from the validation rows. They judge; the training rows choose.",
        {"commonest(y)}": "commonest(v if len(v) else y)}"},
    ),
    _pruned(
        "label from both sets of rows",
        "The validation rows had a vote on a new leaf's label. Only the training rows choose it.",
        {"commonest(y)}": "commonest(np.append(y, v))}"},
    ),
    _pruned(
        "label from all training rows",
        "A new leaf took the commonest label of all training rows. Use those that reach the node.",
        {"commonest(y)}": "commonest(y_train)}"},
    ),
    _pruned(
        "unreached subtree kept",
        "A subtree that no validation row reaches was kept. 0 errors against 0 is a tie.",
        {IF: "if len(v) and count_errors"},
    ),
    _pruned("< for <=", ON_THRESHOLD, {'<= node["threshold"]': '< node["threshold"]'}),
    _pruned(
        "ties kept",
        "A subtree was kept where a leaf does just as well. A tie goes to the leaf.",
        {"<= count_errors": "< count_errors"},
    ),
    _pruned(
        "judged on the training rows",
        "Errors were counted on the training rows, which favour the larger tree. Use the others.",
        {"(leaf, V, v)": "(leaf, X, y)", "(kept, V, v)": "(kept, X, y)"},
    ),
    _pruned(
        "all validation rows at every node",
        "Every node was judged on all validation rows. Use only the rows that reach it.",
        {"V[b], v[b]": "V, v", "V[~b], v[~b]": "V, v"},
    ),
]
