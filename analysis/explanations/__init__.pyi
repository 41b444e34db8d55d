from .explanation import Explanation as Explanation
from .explanation import Prediction as Prediction
from .explanation import explain as explain
