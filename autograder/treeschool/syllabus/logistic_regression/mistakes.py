from treeschool.syllabus import Mistake

SIGMOID = [
    Mistake(
        "lost minus sign",
        "This curve falls where it should rise. Mind the sign in the exponent.",
        body="return 1 / (1 + np.exp(z))",
    ),
    Mistake(
        "overflow to NaN",
        "For a large score, e^z is infinite, and infinity over infinity is NaN. "
        "Use a form that never divides one huge number by another.",
        body="return np.exp(z) / (1 + np.exp(z))",
    ),
    Mistake(
        "math.exp overflows",
        "math.exp raises an error beyond about 709. Keep its argument from being large.",
        body="import math\nreturn [1 / (1 + math.exp(-score)) for score in z]",
    ),
    Mistake(
        "missing brackets",
        "This divides 1 by 1, and then adds the exponential. The whole sum is the denominator.",
        body="return 1 / 1 + np.exp(-z)",
    ),
    Mistake(
        "integer result",
        "With integer scores the probabilities were cut to whole numbers. "
        "An array made like z has the type of z: make one of floats.",
        body="p = np.empty_like(z)\np[:] = 1 / (1 + np.exp(-z))\nreturn p",
    ),
]

LOGIT = [
    Mistake(
        "odds without the log",
        "These are the odds. The score is their logarithm.",
        {"np.log(p / (1 - p))": "p / (1 - p)"},
    ),
    Mistake(
        "odds upside down",
        "These are the log-odds of class 0. A probability above one half has a positive score.",
        {"p / (1 - p)": "(1 - p) / p"},
    ),
    Mistake(
        "base-2 logarithm",
        "These are bits. The sigmoid is built on e, so only the natural log undoes it.",
        {"np.log": "np.log2"},
    ),
    Mistake(
        "ratio of logs",
        "This divides one log by another. Take the log of the ratio.",
        {"np.log(p / (1 - p))": "np.log(p) / np.log(1 - p)"},
    ),
]

SCORE = "weights[0] + X @ weights[1:]"
PREDICT_PROBABILITY = [
    Mistake(
        "no intercept",
        "The intercept was left out. It is added to every row's score.",
        {"weights[0] + ": ""},
    ),
    Mistake(
        "intercept last",
        "The last weight was used as the intercept. Here the intercept comes first.",
        {SCORE: "weights[-1] + X @ weights[:-1]"},
    ),
    Mistake(
        "scores for probabilities",
        "These are the scores. They still have to be squeezed between 0 and 1.",
        {f"sigmoid({SCORE})": SCORE},
    ),
    Mistake(
        "classes for probabilities",
        "These are classes. Return the probabilities, and leave the threshold to `classify`.",
        {f"sigmoid({SCORE})": f"({SCORE} >= 0).astype(int)"},
    ),
    Mistake(
        "a column for a vector",
        "The numbers are right, but in shape (n, 1). Return shape (n,), or later sums go wrong.",
        {f"sigmoid({SCORE})": f"sigmoid({SCORE})[:, None]"},
    ),
]

CLASSIFY = [
    Mistake(
        "strictly above",
        "A row exactly at the threshold was called 0. Here it is class 1.",
        {">=": ">"},
    ),
    Mistake(
        "threshold ignored",
        "This always cuts at 0.5. Use the threshold that you are given.",
        {">= threshold": ">= 0.5"},
    ),
    Mistake(
        "threshold on the logit",
        "The threshold was compared with the log-odds. It is a probability, like p.",
        {"(p >=": "(np.log(p / (1 - p)) >="},
    ),
    Mistake(
        "probabilities for classes",
        "These are still probabilities. Each row should come back as 0 or 1.",
        body="return p",
    ),
    Mistake(
        "classes swapped",
        "The classes are the wrong way round. p is the probability of class 1.",
        {">=": "<"},
    ),
]

CLIP = "np.clip(p, 1e-15, 1 - 1e-15)"
LOG_LOSS = [
    Mistake(
        "sum for mean",
        "This is the sum over the rows. The log loss is their mean.",
        {"np.mean": "np.sum"},
    ),
    Mistake(
        "lost minus sign",
        "The size is right and the sign is wrong. The log of a probability is never positive.",
        {"-np.mean": "np.mean"},
    ),
    Mistake(
        "both terms use log p",
        "Rows of class 0 were charged log p too. The probability of their label is 1 - p.",
        {"np.log(1 - p)": "np.log(p)"},
    ),
    Mistake(
        "class 0 left out",
        "Only the rows of class 1 were charged. Rows of class 0 have a loss too.",
        {" + (1 - y) * np.log(1 - p)": ""},
    ),
    Mistake(
        "base-2 logarithm",
        "This is in bits. Unlike entropy, the log loss uses natural logs.",
        {"np.log(p)": "np.log2(p)", "np.log(1 - p)": "np.log2(1 - p)"},
    ),
    Mistake(
        "log of zero",
        "A probability of exactly 0 or 1 put 0 into a log. Keep a small margin at both ends.",
        {CLIP: "p"},
    ),
    Mistake(
        "infinite when sure and wrong",
        "A true label with probability 0 made the loss infinite. Keep a small margin from 0.",
        body="return -np.mean(np.log(np.where(y == 1, p, 1 - p)))",
    ),
    Mistake(
        "math.log of zero",
        "math.log raises an error at 0. Keep what goes into it a small margin away from 0.",
        body="import math\nreturn -np.mean([math.log(q) for q in np.where(y == 1, p, 1 - p)])",
    ),
    Mistake(
        "no margin at 1",
        "p = 1 still puts 0 into a log. The margin is missing at that end, "
        "or so small that subtracting it from 1 leaves 1.",
        {CLIP: "np.clip(p, 1e-15, 1)"},
    ),
    Mistake(
        "margin too wide",
        "The margin changes probabilities that needed no help. Keep it to 1e-7 or less.",
        {CLIP: "np.clip(p, 1e-3, 1 - 1e-3)"},
    ),
    Mistake(
        "probabilities multiplied",
        "A product of many probabilities rounds to 0. Take each row's log first, and then add.",
        body=f"p = {CLIP}\nreturn -np.log(np.prod(np.where(y == 1, p, 1 - p))) / len(y)",
    ),
    Mistake(
        "a column against a vector",
        "Every label met every probability, as when shape (n, 1) meets (n,). Keep both flat.",
        {CLIP: f"{CLIP}[:, None]"},
    ),
]

RESIDUALS = "predict_probability(X, weights) - y"
LOG_LOSS_GRADIENT = [
    Mistake(
        "sum for mean",
        "This is the gradient of the summed loss. Ours is a mean over the rows.",
        {" / len(y)": ""},
    ),
    Mistake(
        "sign reversed",
        "This points downhill. The gradient points uphill, and the optimiser goes against it.",
        {RESIDUALS: "y - predict_probability(X, weights)"},
    ),
    Mistake(
        "no entry for the intercept",
        "These are the slopes' entries only. The intercept has one too, and it comes first.",
        {"np.append(residuals.sum(), residuals @ X)": "residuals @ X"},
    ),
    Mistake(
        "intercept last",
        "The intercept's entry comes last here. Keep the order of the weights.",
        {"residuals.sum(), residuals @ X": "residuals @ X, residuals.sum()"},
    ),
    Mistake(
        "scores for probabilities",
        "The labels were subtracted from the scores. Subtract them from the probabilities.",
        {RESIDUALS: f"{SCORE} - y"},
    ),
    Mistake(
        "classes for probabilities",
        "The labels were subtracted from the classes. Subtract them from the probabilities.",
        {RESIDUALS: "(predict_probability(X, weights) >= 0.5) - y"},
    ),
    Mistake(
        "intercept's entry summed",
        "The intercept's entry is n times too large. Like the slopes' entries, it is a mean.",
        {"residuals.sum()": "residuals.sum() * len(y)"},
    ),
    Mistake(
        "extra factor p(1 - p)",
        "The sigmoid's slope, p(1 - p), is still in there. It cancels against the log's.",
        {RESIDUALS: "((p := predict_probability(X, weights)) - y) * p * (1 - p)"},
    ),
]

# The judge runs every mistake, so these start from a few Newton steps, not many small ones.
NEWTON = """
design = np.column_stack([np.ones(len(y)), X])
penalty = np.diag([0] + [l2] * X.shape[1])
w = np.zeros(len(penalty))
for _ in range(8):
    p = 1 / (1 + np.exp(-design @ w))
    gradient = (p - y) @ design / len(y) + penalty @ w
    w -= np.linalg.pinv(design.T * (p * (1 - p)) @ design / len(y) + penalty) @ gradient
return w
"""
DESCENT = """
w = np.zeros(X.shape[1] + 1)
for _ in range(20):
    w -= 0.5 * (log_loss_gradient(X, y, w) + l2 * np.append(0, w[1:]))
return w
"""
FIT_LOGISTIC = [
    Mistake(
        "ascent",
        "The weights moved away from the best ones. The gradient points uphill: step against it.",
        {"w -= ": "w += "},
        DESCENT,
    ),
    Mistake(
        "stopped early",
        "The weights point the right way, but fall short. Take more steps or longer ones, "
        "and check that nothing but the penalty holds them back.",
        body=DESCENT,
    ),
    Mistake(
        "no intercept returned",
        "There is one weight too few. Fit an intercept too, and return it first.",
        {"return w": "return w[1:]"},
        NEWTON,
    ),
    Mistake(
        "weights not flat",
        "The weights came back in parts, or as a column. Return one array of shape (d + 1,).",
        {"return w": "return w[0], w[1:]"},
        NEWTON,
    ),
    Mistake(
        "intercept never moves",
        "The intercept stayed at 0. It has to be learned, like the slopes.",
        {"np.ones": "np.zeros"},
        NEWTON,
    ),
    Mistake(
        "intercept last",
        "The intercept comes last here. Return it first.",
        {"return w": "return np.roll(w, -1)"},
        NEWTON,
    ),
    Mistake(
        "intercept penalised",
        "The penalty pulled the intercept towards 0 as well. It applies to the slopes alone.",
        {"[0] + ": "[l2] + "},
        NEWTON,
    ),
    Mistake(
        "penalty ignored",
        "These are the best weights for l2 = 0. The penalty adds a term to each slope's gradient.",
        {"[l2]": "[0]"},
        NEWTON,
    ),
    Mistake(
        "penalty doubled",
        "The penalty is twice too strong. It is (l2 / 2) times the sum of the squared slopes.",
        {"[l2]": "[2 * l2]"},
        NEWTON,
    ),
    Mistake(
        "penalty halved",
        "The penalty has half its due strength. Differentiating the square cancels the 1/2.",
        {"[l2]": "[l2 / 2]"},
        NEWTON,
    ),
    Mistake(
        "penalty divided by n",
        "The penalty is n times too weak. It is added to the mean log loss, not to the sum.",
        {"[l2]": "[l2 / len(y)]"},
        NEWTON,
    ),
    Mistake(
        "weights for standardised columns",
        "These weights fit standardised columns. Return weights for X as it was given.",
        {"len(y)), X]": "len(y)), (X - X.mean(axis=0)) / X.std(axis=0)]"},
        NEWTON,
    ),
]

ERRORS = "np.sum(called > y), np.sum(called < y)"
ERRORS_BY_THRESHOLD = [
    Mistake(
        "errors swapped",
        "The columns are swapped. False positives, the 0s that were called 1, come first.",
        {ERRORS: "np.sum(called < y), np.sum(called > y)"},
    ),
    Mistake(
        "strictly above",
        "A row exactly at the threshold was called 0. Here it is called 1.",
        {"classify(p, threshold)": "p > threshold"},
    ),
    Mistake(
        "shares for counts",
        "These are shares of the rows. Return how many rows there are.",
        {"dtype=int": "dtype=float", "return counts": "return counts / len(y)"},
    ),
    Mistake(
        "a column for each threshold",
        "The table is on its side. Give one row for each threshold.",
        {"return counts": "return counts.T"},
    ),
    Mistake(
        "counts carried over",
        "Each threshold's counts include the earlier ones'. Start again from 0 for each.",
        {"return counts": "return counts.cumsum(axis=0)"},
    ),
]
