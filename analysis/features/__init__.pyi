from .examples import default_features as default_features
from .plots import plot_wins as plot_wins
from .reading import Reading as Reading
from .selection import feature_wins as feature_wins
from .selection import select_features as select_features
