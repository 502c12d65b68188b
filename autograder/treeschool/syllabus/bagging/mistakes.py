from treeschool.syllabus import Mistake
from treeschool.syllabus.bootstrap.mistakes import (
    COLLAPSED,
    EQUAL_SAMPLES,
    FIT,
    ONLY_X,
    ORIGINAL_DATA,
)

FIT_BAG = [
    ORIGINAL_DATA,
    COLLAPSED,
    ONLY_X,
    EQUAL_SAMPLES,
    Mistake(
        "predictions for models",
        "The list holds something other than models. Return what fit returns, without calling it.",
        {FIT: f"{FIT}(X)"},
    ),
    Mistake(
        "every model is the last",
        "Every model acts like the last. A function made in a loop reads the loop's variables "
        "when it is called, not when it is made. What fit returns needs no wrapping.",
        {FIT: f"lambda X_new: {FIT}(X_new)"},
    ),
    Mistake(
        "one-class samples skipped",
        "A sample that holds a single class got no model. Every sample gets one.",
        {"in samples]": "in samples if len(set(y[sample])) > 1]"},
    ),
]

EACH_COLUMN = "[np.unique(votes, return_counts=True) for votes in predictions.T]"
MAJORITY_VOTE = [
    Mistake(
        "vote by rounded mean",
        "A rounded mean is a vote only for labels 0 and 1: the mean of 0 and 2 is a third label. "
        "Count each label's votes.",
        body="return np.round(np.mean(predictions, axis=0))",
    ),
    Mistake(
        "only labels 0 and 1",
        "This asks whether the mean is above one half, which suits only labels 0 and 1. "
        "Count each label's votes.",
        body="return (np.mean(predictions, axis=0) > 0.5).astype(int)",
    ),
    Mistake(
        "sign of the sum",
        "The sign of the sum suits only labels -1 and +1, and gives 0 on a tie. "
        "Count each label's votes.",
        body="return np.sign(np.sum(predictions, axis=0))",
    ),
    Mistake(
        "median for majority",
        "This is the middle label in sorted order, which need not have the most votes.",
        body="return np.median(predictions, axis=0)",
    ),
    Mistake(
        "largest label wins",
        "This is the largest label that got a vote. max() of a dict compares keys, not counts.",
        body="return [max(votes) for votes in predictions.T]",
    ),
    Mistake(
        "wrong axis",
        "This is one vote for each model. A data row's votes stand in one column.",
        {"classes = ": "predictions = predictions.T\nclasses = "},
    ),
    Mistake(
        "position for label",
        "This is the winner's position among the labels of its column. Return the label itself.",
        body=f"return [np.argmax(counts) for _, counts in {EACH_COLUMN}]",
    ),
    Mistake(
        "position among all labels",
        "This is the winner's position in the sorted list of all labels. Return the label itself.",
        body="return np.argmax([(predictions == c).sum(0) for c in np.unique(predictions)], 0)",
    ),
    Mistake(
        "labels used as positions",
        "np.bincount takes only integers from 0 up. Labels can also be negative, or words.",
        body="return [np.bincount(votes).argmax() for votes in predictions.T]",
    ),
    Mistake(
        "words cut to the first winner's length",
        "Long labels were cut short. np.apply_along_axis sizes its result by the first answer. "
        "Collect the winners in a list, or in an array of the predictions' own dtype.",
        {"return winners": "return winners.astype(np.array(winners[0]).dtype)"},
    ),
    Mistake(
        "words cut to one letter",
        "An array made with dtype=str holds one letter an entry. Use the predictions' own dtype.",
        {"return winners": "return winners.astype('U1') if winners.dtype.kind == 'U' else winners"},
    ),
]

MEAN = "np.mean(predictions, axis=0)"
AVERAGE_PREDICTION = [
    Mistake(
        "wrong axis",
        "This is one mean for each model. A data row's predictions stand in one column.",
        {"axis=0": "axis=1"},
    ),
    Mistake(
        "one mean of everything",
        "This is the mean of the whole array. Each data row needs its own.",
        {", axis=0": ""},
    ),
    Mistake(
        "median for mean",
        "This is each data row's middle prediction. Return the mean.",
        {"np.mean": "np.median"},
    ),
    Mistake(
        "divided by n",
        "The sums were divided by the number of data rows. Each has one term for each model.",
        {MEAN: "np.sum(predictions, axis=0) / predictions.shape[1]"},
    ),
    Mistake(
        "stored as integers",
        "The means lost their fractions. A mean of integers need not be an integer.",
        {MEAN: f"{MEAN}.astype(predictions.dtype)"},
    ),
]

RATE = "np.mean(wrong[has_a_vote])"
WINNERS = "classes[np.argmax(votes, axis=0)]"
OOB_ERROR = [
    Mistake(
        "per-model errors averaged",
        "This is the mean error of single models. Let the models vote first, and score the vote.",
        {RATE: "np.mean([np.mean((p != y)[u]) for p, u in zip(predictions, unseen) if u.any()])"},
    ),
    Mistake(
        "single votes scored",
        "This is the share of single votes that are wrong. Score each row's winning label.",
        {RATE: "np.mean((predictions != y)[unseen])"},
    ),
    Mistake(
        "whole ensemble votes",
        "Models that trained on a row voted on it too. Only those that left it out may vote.",
        {"(predictions == label) & unseen": "predictions == label"},
    ),
    Mistake(
        "training error of the ensemble",
        "This is the whole bag's error on its own training rows. Use samples to choose the voters.",
        body="return np.mean(np.array(list(majority_vote(predictions))) != y)",
    ),
    Mistake(
        "the models that saw the row vote",
        "The voters were the models that trained on the row. It is the others who vote.",
        {"classes = ": "unseen = ~unseen\nclasses = "},
    ),
    Mistake(
        "skipped rows counted as right",
        "The wrong rows were divided by all n. Divide by the number of rows that had a vote.",
        {RATE: "np.mean(wrong & has_a_vote)"},
    ),
    Mistake(
        "skipped rows counted as wrong",
        "A row that every model saw was counted as wrong. Leave it out altogether.",
        {RATE: "np.mean(wrong | ~has_a_vote)"},
    ),
    Mistake(
        "a winner without votes",
        "A row that every model saw has no votes, yet the first label won it. Skip such rows.",
        {RATE: "np.mean(wrong)"},
    ),
    Mistake(
        "model 0 taken for no voters",
        "A row on which only model 0 votes was skipped. any() asks whether an index is other "
        "than 0: ask how many voters there are.",
        {"np.any(unseen, axis=0)": "np.any(unseen[1:], axis=0)"},
    ),
    Mistake(
        "half the votes needed",
        "The true label had to get half the votes. Among three classes it can win with fewer.",
        {f"{WINNERS} != y": "2 * np.sum((predictions == y) & unseen, 0) < np.sum(unseen, 0)"},
    ),
    Mistake(
        "accuracy for error",
        "This is the share voted right. Return the share voted wrong.",
        {"!= y": "== y"},
    ),
    Mistake(
        "vote by rounded mean",
        "A rounded mean is a vote only for labels 0 and 1. Count each label's votes.",
        {WINNERS: "np.round(np.sum(predictions * unseen, axis=0) / np.sum(unseen, axis=0))"},
    ),
]

FORMULA = "rho * variance + (1 - rho) * variance / m"
ENSEMBLE_VARIANCE = [
    Mistake(
        "1 - rho dropped",
        "Only the part of the variance that the models do not share shrinks with m. "
        "Test yours at m = 1, where it must give the variance back.",
        {"(1 - rho) * ": ""},
    ),
    Mistake(
        "correlation ignored",
        "This holds for independent models. Correlation adds a part that no m removes.",
        {FORMULA: "variance / m"},
    ),
    Mistake(
        "variance squared",
        "The argument was squared, but it is a variance already, not a standard deviation.",
        {FORMULA: f"variance * ({FORMULA})"},
    ),
    Mistake(
        "rho and 1 - rho swapped",
        "The two parts have each other's weights. At rho = 1, averaging must gain nothing.",
        {FORMULA: "(1 - rho) * variance + rho * variance / m"},
    ),
]

PAIRS = "np.mean(correlations[pairs])"
MEAN_PAIRWISE_CORRELATION = [
    Mistake(
        "diagonal included",
        "Each model's correlation with itself, 1, went into the mean. Use different models only.",
        {PAIRS: "np.mean(correlations)"},
    ),
    Mistake(
        "zeros averaged in",
        "The unwanted entries were set to 0, but still counted. Divide by the number of pairs.",
        {PAIRS: "np.mean(np.triu(correlations, k=1))"},
    ),
    Mistake(
        "uncorrelated pairs dropped",
        "A pair whose correlation is 0 was left out. Choose entries by their place, not by value.",
        {PAIRS: "np.mean([value for value in correlations[pairs] if value])"},
    ),
    Mistake(
        "identical pairs dropped",
        "A pair whose correlation is 1 was left out. Two different models can agree fully, so "
        "choose entries by their place.",
        {PAIRS: "np.mean(correlations[~np.isclose(correlations, 1)])"},
    ),
    Mistake(
        "columns correlated",
        "The columns were correlated with each other. Each model is a row.",
        {"correlations = ": "predictions = predictions.T\ncorrelations = "},
    ),
    Mistake(
        "covariance for correlation",
        "This is the mean covariance. A correlation also divides by both standard deviations.",
        {"np.corrcoef": "np.cov"},
    ),
    Mistake(
        "signs dropped",
        "Negative correlations were made positive. They lower the variance, so keep their sign.",
        {PAIRS: "np.mean(np.abs(correlations[pairs]))"},
    ),
    Mistake(
        "neighbours only",
        "Each model was paired only with the next one. Use every pair.",
        {PAIRS: "np.mean(np.diag(correlations, k=1))"},
    ),
    Mistake(
        "n mixed with n - 1",
        "The covariance divides by n - 1 and the standard deviations by n. Use the same in both.",
        {PAIRS: f"{PAIRS} * predictions.shape[1] / (predictions.shape[1] - 1)"},
    ),
]
