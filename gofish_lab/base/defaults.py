"""What commands, functions and configs assume when they are not told."""

from typing import Final

GAME = "classic"
RULES = "standard"
FIELD = "random"
PLAYERS = 2
DEALS = 100_000
SEED = 0
SEATINGS: Final = "all"  # of a lineup
COMPARE: Final = "adjacent"
POOL_GAMES = 20_000_000  # in a pool's largest cell, if no number of deals is given
FOLDER_HANDS = 2_000_000  # the most games times players there, if a folder of bots is entered
ON_FAULT: Final = "stop"
TIMEOUT = 30  # seconds for a decision: a program's, or any entrant's where faults are dropped

RESULTS = "results"  # the folder that holds a folder for each experiment
KEPT_GAMES = "kept-games"  # the folder, beside a costly bot
CLUSTER_WAIT = 30  # seconds for which a cluster may have no workers
CHECKED_PLAYERS = (2, 3, 4)  # the table sizes of `check-bot`

POLICY_FILE = "policy.json"
TRAINING_GAMES = 2_000_000
DEALS_AFTER_TRAINING = 200_000
REPLIES = "replies"  # the folder
REPLY_GAMES = 1_000_000
TUNING_GAMES = 1_000_000
CALIBRATED = "master"  # the bot whose dial `calibrate` turns
PLAYER = {"classic": "casual", "quantum": "random"}  # who should win these percentages against it
WINS = (70, 50, 30)

LISTED_DEALS = 1000  # for a table of decisions or events
ADVISERS = ("sharp", "expert")  # the bots whose asks `analyse` shows
PLAY_ON = "sharp"  # the bot that finishes its games
SAMPLES = 8000  # of the hidden cards
LAPSE = 0.1  # the part of the opponents' asks that it takes to be random
