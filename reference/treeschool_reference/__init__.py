"""The algorithms behind every treeschool exercise, in NumPy alone."""

from .bagging import *
from .boosting import *
from .bootstrap import *
from .forests import *
from .gain import *
from .impurity import *
from .logistic import *
from .pruning import *
from .regression import *
from .trees import *
from .validation import *
