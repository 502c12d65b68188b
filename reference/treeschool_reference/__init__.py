"""The algorithms behind every treeschool exercise, in NumPy alone."""

from .adaptive_boosting import *
from .bagging import *
from .boosting import *
from .bootstrap import *
from .ensembles import *
from .forests import *
from .gain import *
from .impurity import *
from .logistic import *
from .pruning import *
from .regression import *
from .trees import *
from .validation import *
