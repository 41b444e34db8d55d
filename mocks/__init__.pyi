from .faults import Faults as Faults
from .playback.service import replay as replay
from .relay import proxy as proxy
from .server import Server as Server
from .simulation import simulator as simulator
