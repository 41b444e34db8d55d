from .causal import causal_strength as causal_strength
from .causal import causal_support as causal_support
from .causal import causal_table as causal_table
from .explanations import explain as explain
from .features import BackpropFeatureSelector as BackpropFeatureSelector
from .features import feature_wins as feature_wins
from .features import select_features as select_features
from .tables import read_table as read_table
