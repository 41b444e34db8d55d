from .columns import Columns as Columns
from .columns import choose_columns as choose_columns
from .options import Options as Options
from .plots import plot_wins as plot_wins
from .selection import feature_wins as feature_wins
from .selection import select_features as select_features
from .selector import BackpropFeatureSelector as BackpropFeatureSelector
