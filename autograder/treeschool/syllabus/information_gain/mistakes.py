from treeschool.syllabus import Mistake

OWN_ENTROPY = (
    "impurity = lambda y: sum(-c / len(y) * np.log2(c / len(y)) "
    "for c in np.unique(y, return_counts=True)[1])\n"
)
OWN_GINI = (
    "impurity = lambda y: sum(c / len(y) * (1 - c / len(y)) "
    "for c in np.unique(y, return_counts=True)[1])\n"
)


def _impurity_ignored(first_words: str, formula: str = OWN_ENTROPY) -> Mistake:
    name = "entropy" if formula == OWN_ENTROPY else "Gini"
    return Mistake(
        f"{name} in place of `impurity`",
        f"This uses {name} whatever is passed in. Call the `impurity` argument instead.",
        {first_words: formula + first_words},
    )


def _children(children: str) -> list[Mistake]:
    """Slips in combining the children, which both kinds of gain invite."""
    average = f"weighted_impurity({children}, impurity)"
    return [
        Mistake(
            "children not weighted",
            "Every child counts equally here. Weight each by its share of the rows.",
            {average: f"np.mean([impurity(child) for child in {children}])"},
        ),
        Mistake(
            "children added up",
            "The children's impurities were added. Take their average, weighted by size.",
            {average: f"sum(impurity(child) for child in {children})"},
        ),
        Mistake(
            "children weighted by counts",
            "Each child was weighted by its number of rows. Use its share of the rows.",
            {average: f"len(y) * {average}"},
        ),
        Mistake(
            "child impurity returned",
            "This is the impurity that is left. The gain is how far it fell from the parent's.",
            {"impurity(y) - ": ""},
        ),
        Mistake(
            "subtracted the wrong way",
            "The sign is wrong. A split that lowers the impurity has a positive gain.",
            {"return float": "return -float"},
        ),
        Mistake(
            "parent taken as 1",
            "The parent's impurity is not always 1. Measure it as you measure the children's.",
            {"impurity(y) - ": "1 - "},
        ),
    ]


WEIGHTED_IMPURITY = [
    Mistake(
        "plain average",
        "Every group counts equally here. Weight each by its share of the rows.",
        body="return np.mean([impurity(group) for group in groups])",
    ),
    Mistake(
        "plain sum",
        "The impurities were added as they are. Weight each by its group's share of the rows.",
        {"len(group) / rows * ": ""},
    ),
    Mistake(
        "weighted by counts",
        "Each group was weighted by its number of rows. The weights must add up to 1.",
        {" / rows": ""},
    ),
    Mistake(
        "divided by the number of groups",
        "The sizes were divided by the number of groups. Divide by the number of rows in all.",
        {"/ rows": "/ len(groups)"},
    ),
    Mistake(
        "only two groups",
        "Only the first two groups were used. There can be any number.",
        {"rows = ": "groups = [groups[0], groups[1]]\nrows = "},
    ),
    _impurity_ignored("rows = "),
]

INFORMATION_GAIN = [
    *_children("[y[mask], y[~mask]]"),
    Mistake(
        "weights swapped",
        "Each side got the other side's weight. The larger side must count for more.",
        body="""
        w = mask.mean()
        return impurity(y) - (1 - w) * impurity(y[mask]) - w * impurity(y[~mask])
        """,
    ),
    Mistake(
        "lost brackets",
        "The right side was added to the parent. Both sides are taken away: mind the brackets.",
        body="""
        w = mask.mean()
        return impurity(y) - w * impurity(y[mask]) + (1 - w) * impurity(y[~mask])
        """,
    ),
    Mistake(
        "one side only",
        "Only the rows where the mask is True were measured. The other rows are a child too.",
        {"[y[mask], y[~mask]]": "[y[mask]]"},
    ),
    _impurity_ignored("return "),
    _impurity_ignored("return ", OWN_GINI),
]

MIDPOINTS = "values[:-1] / 2 + values[1:] / 2"
CANDIDATE_THRESHOLDS = [
    Mistake(
        "cuts between equal values",
        "Repeated values were kept, but no threshold can pass between two equal values.",
        {"np.unique": "np.sort"},
    ),
    Mistake(
        "values not sorted",
        "These midpoints follow the order of the rows. Neighbours are next in size, so sort first.",
        {"np.unique(x)": "np.array(list(dict.fromkeys(x.tolist())))"},
    ),
    Mistake(
        "a set taken to be sorted",
        "A set drops the repeats, but keeps its values in no useful order. Sort them.",
        {"np.unique(x)": "np.array(list(set(x)))"},
    ),
    Mistake(
        "values for midpoints",
        "These are the values themselves. A threshold lies halfway between two of them.",
        {MIDPOINTS: "values"},
    ),
    Mistake(
        "lower neighbours for midpoints",
        "Each threshold sits on the lower of its two values. Put it halfway between them.",
        {MIDPOINTS: "values[:-1]"},
    ),
    Mistake(
        "midpoints rounded down",
        "The midpoints were rounded down, as // does. Halfway from 2 to 3 is 2.5.",
        {MIDPOINTS: "(values[:-1] + values[1:]) // 2"},
    ),
    Mistake(
        "half of each gap",
        "These are half of each gap's width, and not the place halfway across it.",
        {MIDPOINTS: "np.diff(values) / 2"},
    ),
    Mistake(
        "last cut skipped",
        "The threshold between the two largest values is missing. Check where your loop stops.",
        {MIDPOINTS: f"({MIDPOINTS})[:-1]"},
    ),
    Mistake(
        "first cut skipped",
        "The threshold between the two smallest values is missing. Check where your loop starts.",
        {MIDPOINTS: f"({MIDPOINTS})[1:]"},
    ),
]

MULTIWAY_GAIN = [
    *_children("children"),
    Mistake(
        "one category against the rest",
        "This splits the rows two ways. Every category gets a child of its own.",
        body="return information_gain(y, x == np.unique(x)[0], impurity)",
    ),
    Mistake(
        "a child for every row",
        "A category was counted once for each of its rows. Loop over the distinct categories.",
        body="return impurity(y) - sum(np.mean(x == c) * impurity(y[x == c]) for c in x)",
    ),
    _impurity_ignored("children = "),
]

GAIN_RATIO = [
    Mistake(
        "division by zero",
        "A column of one category has impurity 0, and this divides by it. Its ratio is 0.",
        {"split_information <= 0": "False"},
    ),
    Mistake(
        "divided by the labels' impurity",
        "The gain was divided by the impurity of the labels. Divide by that of the column.",
        {"impurity(x)": "impurity(y)"},
    ),
    Mistake(
        "divided by the number of categories",
        "The gain was divided by the number of categories. Divide by the column's impurity.",
        {"impurity(x)": "len(np.unique(x))"},
    ),
    Mistake(
        "divided by the log of the number of categories",
        "That log is the column's entropy only when its categories are equally common. "
        "Measure the column with `impurity`.",
        {"impurity(x)": "np.log2(len(np.unique(x)))"},
    ),
    Mistake(
        "gain not divided",
        "This is the gain itself. Divide it by the impurity of the column.",
        {" / split_information": ""},
    ),
    Mistake(
        "divisor always in bits",
        "The divisor is the column's entropy whatever is passed in. Use `impurity` for it too.",
        {"split_information = impurity(x)": f"_{OWN_ENTROPY}split_information = _impurity(x)"},
    ),
]

COUNT_BINARY_PARTITIONS = [
    Mistake(
        "mirror images counted",
        "Each way was counted twice. Swapping left and right asks the same question.",
        body="return 2**k - 2",
    ),
    Mistake(
        "empty group counted",
        "This is one too many: it counts the way that leaves a group empty.",
        body="return 2 ** (k - 1)",
    ),
    Mistake(
        "every subset counted",
        "This counts every subset. Leave out the empty groups, and count mirror images once.",
        body="return 2**k",
    ),
    Mistake(
        "every non-empty subset counted",
        "This counts mirror images twice, and also the subset that holds every category.",
        body="return 2**k - 1",
    ),
    Mistake(
        "count rounded to a float",
        "A float, which / gives, keeps only 16 digits. Stay with Python's integers.",
        body="return int((2**k - 2) / 2)",
    ),
    Mistake(
        "NumPy integer overflow",
        "NumPy's integers stop at 64 bits. Python's own have no limit.",
        body="return np.power(np.int64(2), k - 1) - 1",
    ),
]

SUBSETS = "combinations(categories[:-1], size)"
BEST_SUBSET = [
    Mistake(
        "single categories only",
        "Only one category at a time was tried against the rest. A side can hold several.",
        {SUBSETS: "combinations(categories, 1)"},
    ),
    Mistake(
        "categories cut in order",
        "The categories were cut as if they were numbers on a line. Any of them can go together.",
        {SUBSETS: "[categories[:size]]"},
    ),
    Mistake(
        "largest subsets skipped",
        "The subsets stop one size short, so the most even splits are never tried.",
        {"range(1, len(categories))": "range(1, len(categories) // 2)", "[:-1]": ""},
    ),
    Mistake(
        "no split at zero gain",
        "When no split gains anything, this picks none. A split with gain 0 is still the best.",
        {"-np.inf": "0"},
    ),
    Mistake(
        "lowest gain chosen",
        "This split has the lowest gain. We want low impurity, which is high gain.",
        {"gain = information_gain": "gain = -information_gain"},
    ),
    Mistake(
        "mask returned",
        "This says which rows go left. Return the categories that do.",
        {"list(subset)": "np.isin(x, subset)"},
    ),
    Mistake(
        "gain returned",
        "This is the best gain. Return the categories that earn it.",
        {"list(subset)": "gain"},
    ),
]
