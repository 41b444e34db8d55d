from . import sim as sim
from . import view as view
from .faults import Faults as Faults
from .proxy.service import proxy as proxy
from .replay.service import replay as replay
from .server import Server as Server
from .simulation import Simulator as Simulator
from .simulation import simulator as simulator
