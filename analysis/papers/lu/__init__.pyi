from .claims import Replication as Replication
from .claims import replicate_causal as replicate_causal
from .experiments import lu_ratings as lu_ratings
from .plots import plot_predictions as plot_predictions
