from treeschool.syllabus import Mistake

WEIGHTED_ERROR = [
    Mistake(
        "weights ignored",
        "This is the share of the rows that are wrong. Each row should count by its weight.",
        body="return np.mean(predicted != y)",
    ),
    Mistake(
        "total weight taken to be 1",
        "This is the weight on the wrong rows. Make it a share of the total, which need not be 1.",
        {" / weights.sum()": ""},
    ),
    Mistake(
        "divided by the number of rows",
        "The wrong rows' weight was divided by the number of rows. Compare it with all the weight.",
        {"weights.sum()": "len(y)"},
    ),
    Mistake(
        "weight of the right rows",
        "This is the share of the weight on the rows that are right.",
        {"!=": "=="},
    ),
    Mistake(
        "each miss counted twice",
        "The labels are -1 and +1, so a wrong one is off by 2. A miss should count once.",
        {"(predicted != y)": "np.abs(predicted - y)"},
    ),
]

ADABOOST_ALPHA = [
    Mistake(
        "half left out",
        "This is twice alpha. Some books define it so, but they also update the weights otherwise.",
        {"0.5 * ": ""},
    ),
    Mistake(
        "odds upside down",
        "These are the odds of being wrong. A model that is mostly right gets a positive alpha.",
        {"(1 - error) / error": "error / (1 - error)"},
    ),
    Mistake(
        "base-2 logarithm",
        "This is what the base-2 logarithm gives. Alpha needs the natural logarithm.",
        {"np.log": "np.log2"},
    ),
    Mistake(
        "division outside the log",
        "Only 1 - error went into the logarithm. The whole ratio belongs there.",
        {"np.log((1 - error) / error)": "np.log(1 - error) / error"},
    ),
]

UPDATE_WEIGHTS = [
    Mistake(
        "not rescaled",
        "Each weight has the right factor, but the results were not rescaled to add up to 1.",
        {"scaled / scaled.sum()": "scaled"},
    ),
    Mistake(
        "right rows made heavier",
        "The right rows gained weight. It is the wrong ones that should: mind the sign.",
        {"-alpha": "alpha"},
    ),
    Mistake(
        "only the wrong rows scaled",
        "The wrong rows grew but the right rows did not shrink, which is only half of the change.",
        {"-alpha * y * predicted": "alpha * (y != predicted)"},
    ),
    Mistake(
        "old weights forgotten",
        "The new weights ignore the old ones. They must carry what all earlier rounds found.",
        {"weights * np.exp": "np.exp"},
    ),
    Mistake(
        "scaled by the prediction alone",
        "The factor follows what was predicted. It should follow whether that was right.",
        {"y * predicted": "predicted"},
    ),
]

UPDATE = "weights = update_weights(y, predicted, weights, alpha)"
FIT_ADABOOST = [
    Mistake(
        "weights never updated",
        "Every round got the same weights, so it fitted the same model. Keep the updated weights.",
        {UPDATE: "pass"},
    ),
    Mistake(
        "first weights are all 1",
        "The first round's weights are equal, but they do not add up to 1.",
        {"1 / len(y)": "1.0"},
    ),
    Mistake(
        "error not weighted",
        "Alpha came from the plain share of wrong rows. Use the weights of the current round.",
        {"weighted_error(y, predicted, weights)": "np.mean(y != predicted)"},
    ),
    Mistake(
        "useless model kept",
        "A model with an error of 0.5 or more was kept. Test the error before you keep the model.",
        {"break": "return [*models, model], [*alphas, adaboost_alpha(error)]"},
    ),
    Mistake(
        "no stop at a useless model",
        "The run went on past a model with an error of 0.5 or more. It should end before that one.",
        {"error >= 0.5": "error >= 1"},
    ),
    Mistake(
        "useless model skipped",
        "A model with an error of 0.5 or more was left out, but the run went on. It ends there.",
        {"break": "continue"},
    ),
    Mistake(
        "an error of exactly one half kept",
        "A model with an error of exactly 0.5 is a coin toss, and ends the run too.",
        {">= 0.5": "> 0.5"},
    ),
    Mistake(
        "perfect model not alone",
        "A model that makes no mistake is returned alone. Earlier ones could outvote it.",
        {"[model], [1.0]": "[*models, model], [*alphas, 1.0]"},
    ),
    Mistake(
        "perfect model dropped",
        "The run ended at a model that makes no mistake, but left it out. It is the one to keep.",
        {"return [model], [1.0]": "break"},
    ),
    Mistake(
        "one round short",
        "There is one model too few. Count the turns of your loop.",
        {"range(rounds)": "range(1, rounds)"},
    ),
]

WEIGHTED_VOTE = [
    Mistake(
        "alphas ignored",
        "This is a plain majority. A model with a larger alpha has more say.",
        {"alphas @ predictions": "predictions.sum(axis=0)"},
    ),
    Mistake(
        "0 for a tie",
        "The sign of a tied vote is 0, which is no label. Give a tie to either side.",
        body="return np.sign(alphas @ predictions)",
    ),
    Mistake(
        "totals for labels",
        "These are the totals of the votes. Turn each into the label that won.",
        body="return alphas @ predictions",
    ),
    Mistake(
        "labels 0 and 1",
        "The winners are right, but written as 0 and 1, or False and True. Use -1 and +1.",
        {"1, -1": "1, 0"},
    ),
    Mistake(
        "strongest model decides",
        "The model with the largest alpha decided alone. The others together can outvote it.",
        body="return predictions[np.argmax(alphas)]",
    ),
]

STEP = "predicted + learning_rate * model(X)"
FIT_GRADIENT_BOOSTING = [
    Mistake(
        "every model fitted to y",
        "Each model was fitted to y itself. Fit it to what the prediction so far has missed.",
        {"y - predicted": "y"},
    ),
    Mistake(
        "residuals reversed",
        "The residuals have the wrong sign, so each round moves away from y.",
        {"y - predicted": "predicted - y"},
    ),
    Mistake(
        "learning rate left out",
        "Each model's whole output was added. Only the learning rate's share of it should be.",
        {"learning_rate * ": ""},
    ),
    Mistake(
        "prediction never updated",
        "Every round saw the same residuals. Work them out again after each model is added.",
        {STEP: "predicted"},
    ),
    Mistake(
        "only the latest model added",
        "The prediction holds the start and the latest model only. It must keep all earlier ones.",
        {STEP: "start + learning_rate * model(X)"},
    ),
    Mistake(
        "first residuals taken from 0",
        "The first model was fitted to y, as if the prediction began at 0. It begins at start.",
        {"np.full(len(y), start)": "np.zeros(len(y))"},
    ),
    Mistake(
        "integer predictions",
        "An array made like y holds integers when y does, and cuts off the mean's fraction.",
        {"np.full(len(y), start)": "np.full_like(y, start)"},
    ),
    Mistake(
        "floats added into integers",
        "An array made from y holds integers when y does, so `+=` cannot put floats into it.",
        {
            "np.full(len(y), start)": "np.full_like(y, start)",
            f"predicted = {STEP}": "predicted += learning_rate * model(X)",
        },
    ),
    Mistake(
        "models scaled",
        "The models in the list are scaled by the learning rate. Keep them as fit returned them.",
        {"append(model)": "append(lambda X, model=model: learning_rate * model(X))"},
    ),
]

STAGED_PREDICTIONS = [
    Mistake(
        "no row for the start",
        "The first row is missing: the prediction after 0 rounds.",
        {"np.vstack([np.zeros(outputs.shape[1]), outputs])": "outputs"},
    ),
    Mistake(
        "outputs not accumulated",
        "Each row holds one model's output. After t rounds, all of the first t have been added.",
        {"np.cumsum(steps, axis=0)": "steps"},
    ),
    Mistake(
        "learning rate left out",
        "Each model's whole output was added. Only the learning rate's share of it should be.",
        {"learning_rate * ": ""},
    ),
    Mistake(
        "start scaled too",
        "The start was multiplied by the learning rate. Only the models' outputs are.",
        {"start + ": "learning_rate * start + "},
    ),
    Mistake(
        "one array listed many times",
        "Every row shows the last stage. `+=` changes an array in place, even after it is listed.",
        body="""
        predicted = np.full(outputs.shape[1], float(start))
        stages = [predicted]
        for output in outputs:
            predicted += learning_rate * output
            stages.append(predicted)
        return stages
        """,
    ),
]

XGBOOST_LEAF_VALUE = [
    Mistake(
        "lost minus sign",
        "The size is right and the sign is wrong. The leaf steps against the gradient.",
        {"-g.sum()": "g.sum()"},
    ),
    Mistake("penalty left out", "This is the best value when l2 is 0.", {" + l2": ""}),
    Mistake(
        "penalty for every row",
        "l2 was counted once for each row. It is counted once for the leaf.",
        {"h.sum() + l2": "(h + l2).sum()"},
    ),
    Mistake(
        "rows counted for h",
        "The number of rows stands in for the sum of h. They agree only when every h is 1.",
        {"h.sum()": "len(h)"},
    ),
    Mistake(
        "0 / 0 on no rows",
        "With no rows and no penalty this divides 0 by 0. Such a leaf has the value 0.",
        {"len(g) == 0": "g is None"},
    ),
]

OBJECTIVE = "0.5 * g.sum() * xgboost_leaf_value(g, h, l2)"
XGBOOST_GAIN = [
    Mistake(
        "half left out",
        "Before gamma, this is twice the fall. A leaf's objective has a factor of one half.",
        {"0.5 * ": ""},
    ),
    Mistake("gamma left out", "The new leaf's price, gamma, was not paid.", {" - gamma": ""}),
    Mistake(
        "gamma halved",
        "Only half of gamma was paid. It stands outside the bracket that is halved.",
        {"- gamma": "- gamma / 2"},
    ),
    Mistake(
        "parent left out",
        "This scores the children alone. The gain compares them with the leaf that they replace.",
        {"objective(g, h) - children": "-children"},
    ),
    Mistake(
        "squared before summing",
        "Each g was squared and then added. Add up the leaf's g first, so that they can cancel.",
        {OBJECTIVE: "-0.5 * (g @ g) / (h.sum() + l2) if len(g) else 0.0"},
    ),
    Mistake(
        "negative gain hidden",
        "A gain below 0 was raised to 0. Return it as it is: it says that the split does not pay.",
        {"return float(": "return max(0.0, "},
    ),
    Mistake(
        "gamma not paid for an empty side",
        "A split with an empty side lowers the objective by 0, but it still pays gamma.",
        {"- gamma)": "- gamma) if 0 < mask.sum() < len(mask) else 0.0"},
    ),
    Mistake(
        "0 / 0 on an empty side",
        "With an empty side and no penalty this divides 0 by 0. That side's objective is 0.",
        {OBJECTIVE: "-0.5 * g.sum() ** 2 / (h.sum() + l2)"},
    ),
]
