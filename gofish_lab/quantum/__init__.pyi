from .bots.view import View as View
from .refereeing.frames import rate_moves as rate_moves
from .refereeing.frames import rate_options as rate_options
from .refereeing.game import Game as Game
from .refereeing.transcript import referee as referee
from .solver.solving import solve as solve
