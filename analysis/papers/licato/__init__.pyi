from .claims import CLAIMS as CLAIMS
from .claims import PAPER_EPOCHS as PAPER_EPOCHS
from .claims import PAPER_EXAMPLES as PAPER_EXAMPLES
from .claims import READINGS as READINGS
from .replication import replicate_floating as replicate_floating
from .table import COLOURS as COLOURS
from .table import OUTCOMES as OUTCOMES
from .table import PROPERTIES as PROPERTIES
