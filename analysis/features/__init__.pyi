from .examples import default_features as default_features
from .plots import plot_wins as plot_wins
from .reading import Reading as Reading
from .replication import replicate_floating as replicate_floating
from .selection import feature_wins as feature_wins
from .selection import select_features as select_features
from .selector import BackpropFeatureSelector as BackpropFeatureSelector
