from .causal import causal_strength as causal_strength
from .causal import causal_support as causal_support
from .features import BackpropFeatureSelector as BackpropFeatureSelector
from .features import select_features as select_features
from .tables import read_table as read_table
