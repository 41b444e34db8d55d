from .causes import STAGES as STAGES
from .explaining import explain as explain
from .explanation import Explanation as Explanation
from .explanation import Prediction as Prediction
