from . import sim as sim
from .faults import Faults as Faults
from .proxy.service import proxy as proxy
from .replay.service import replay as replay
from .server import Server as Server
from .sim.service import simulator as simulator
