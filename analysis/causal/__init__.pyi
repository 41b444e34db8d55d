from .inference import causal_strength as causal_strength
from .inference import causal_support as causal_support
