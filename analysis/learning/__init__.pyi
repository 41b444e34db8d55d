from .curves import learning_curves as learning_curves
from .learner import Learner as Learner
from .plots import plot_stages as plot_stages
from .reasons import Guess as Guess
from .steps import learn as learn
