from .bots.view import View as View
from .refereeing.game import Game as Game
from .refereeing.transcript import referee as referee
from .solver.solving import solve as solve
