"""A plain, slow model of Go Fish. It shares no code with the engine, and is the tests' oracle."""

from collections import Counter
from functools import lru_cache
from itertools import compress

ASK, DRAW, BOOK, DEALT_BOOK = 1, 2, 3, 4
HOLDS, UNKNOWN, LACKS = 1, 0, -1


class Game:
    """Events are (kind, player, target, rank, cards, turn), with -1 for none."""

    def __init__(self, rules, players, deck):
        self.rules, self.players, self.pond = rules, players, [int(card) for card in deck]
        self.hands = [Counter() for _ in range(players)]
        self.books = [Counter() for _ in range(players)]
        self.key = 0  # of the game's random streams
        self.log, self.asks, self.turn = [], 0, 0
        self.mover, self.has_asked, self.stalled = 0, False, False
        size = rules.hand_size or (7 if players == 2 else 5)
        for card in range(size * players):
            self.hands[card % players][self.pond.pop(0)] += 1
        for player in range(players):
            self.lay_books(player, DEALT_BOOK)
        self.go_on()

    def note(self, kind, player, target=-1, rank=-1, cards=0):
        self.log.append((kind, player, target, rank, cards, self.turn))

    def has_cards(self, player):
        return self.hands[player].total() > 0

    def lay_books(self, player, kind=BOOK):
        for rank in range(13):
            while self.hands[player].get(rank, 0) >= self.rules.book_size:
                self.hands[player][rank] -= self.rules.book_size
                self.books[player][rank] += 1
                self.note(kind, player, rank=rank)

    def legal(self):
        """The mover's asks, clockwise and then by rank."""
        if self.mover is None:
            return []
        targets = [(self.mover + step) % self.players for step in range(1, self.players)]
        with_cards = [target for target in targets if self.has_cards(target)]
        if self.rules.ask == "neighbour" and self.pond and with_cards:
            targets = with_cards[:1]
        elif not self.rules.ask_empty_hands:
            targets = with_cards
        held = sorted(rank for rank, cards in self.hands[self.mover].items() if cards)
        return [(t, rank) for t in targets for rank in held]

    def ask(self, target, rank):
        assert (target, rank) in self.legal()
        me = self.mover
        self.asks += 1
        self.has_asked = True
        cards = self.hands[target].pop(rank, 0)
        self.hands[me][rank] += cards
        self.note(ASK, me, target, rank, cards)
        again = cards > 0 and self.rules.hit_keeps_turn
        if not cards and self.pond:
            card = self.pond.pop(0)
            self.hands[me][card] += 1
            again = card == rank and self.rules.lucky_draw_keeps_turn
            self.note(DRAW, me, rank=card if again else -1)
        self.lay_books(me)
        is_cut_short = not (self.has_cards(me) or self.rules.refill_mid_turn)
        if self.rules.refill_at_once:
            self.refill(target)
            self.refill(me)
        if not again or is_cut_short:
            self.pass_turn()
            if self.rules.next_player == "target" and not cards and not again:
                self.mover = target
        self.go_on()
        if self.asks == 1000 and self.mover is not None:
            self.mover, self.stalled = None, True

    def refill(self, player):
        while self.pond and not self.has_cards(player):
            for _ in range(min(self.rules.refill, len(self.pond))):
                self.hands[player][self.pond.pop(0)] += 1
                self.note(DRAW, player)
                self.lay_books(player)

    def pass_turn(self):
        self.turn += self.has_asked
        self.mover, self.has_asked = (self.mover + 1) % self.players, False

    def ended_early(self):
        out, dry = not all(map(self.has_cards, range(self.players))), not self.pond
        return {"first_out": out, "pond_empty": dry, "pond_or_hand": out or dry}.get(self.rules.end)

    def go_on(self):
        idle = 0
        while idle < self.players and not self.ended_early():
            if not self.has_cards(self.mover) and self.pond and self.rules.empty_hand != "out":
                self.refill(self.mover)
                if self.rules.empty_hand == "draw_and_pass":
                    self.pass_turn()
                idle = 0
            elif self.legal():
                return
            else:
                self.pass_turn()
                idle += 1
        self.mover = None

    def shares(self):
        books = [laid.total() for laid in self.books]
        return [(count == max(books)) / books.count(max(books)) for count in books]

    def window(self, events=None, turns=None):
        log = self.log if events is None else self.log[max(len(self.log) - events, 0) :]
        return [event for event in log if turns is None or event[5] > self.turn - turns]

    def knowledge(self, events=None, turns=None, keep=None):
        known, window = [[UNKNOWN] * 13 for _ in range(self.players)], self.window(events, turns)
        for kind, player, target, rank, _, _ in window if keep is None else compress(window, keep):
            if kind == ASK:
                known[player][rank], known[target][rank] = HOLDS, LACKS
            elif kind == DRAW and rank < 0:
                known[player] = [max(fact, UNKNOWN) for fact in known[player]]
            elif kind == DRAW:
                known[player][rank] = HOLDS
            elif kind == BOOK:
                known[player][rank] = LACKS
        return known

    def luck(self, viewer, event):
        """Of noticing an event, and of recalling what it shows of its target and of its player."""
        return lucks(self.key, viewer, event)

    def fact_list(self, viewer, capacity=99, attention=1, facts="both"):
        """Oldest first, each fact as (chair, rank, value, event, luck)."""
        listed = {}  # by chair and rank
        laid = Counter()
        kinds = {"holds": [HOLDS], "lacks": [LACKS], "both": [HOLDS, LACKS]}[facts]
        for n, (kind, player, target, rank, _, _) in enumerate(self.log):
            noticing, of_target, of_player = self.luck(viewer, n)
            laid[rank] += self.rules.book_size * (kind in (BOOK, DEALT_BOOK))
            shown = []
            if kind == ASK and (viewer in (player, target) or noticing < attention):
                shown = [(target, rank, LACKS, n, of_target), (player, rank, HOLDS, n, of_player)]
            elif kind == DRAW and rank < 0:
                listed = {at: f for at, f in listed.items() if f[0] != player or f[2] != LACKS}
            elif kind == BOOK and laid[rank] == 4:
                listed = {at: f for at, f in listed.items() if f[1] != rank}
            elif kind in (DRAW, BOOK):
                shown = [(player, rank, HOLDS if kind == DRAW else LACKS, n, of_player)]
            for new in shown:
                listed.pop(new[:2], None)
                if new[0] != viewer and new[2] in kinds:
                    listed[new[:2]] = new
            while len(listed) > capacity:
                del listed[next(iter(listed))]
        return list(listed.values())

    def beliefs(self, viewer, events=None, turns=None, **model):
        """Knowledge under any memory limit, by chair."""
        known = self.knowledge(events, turns)
        if not model:
            return known
        known = [row if chair == viewer else [UNKNOWN] * 13 for chair, row in enumerate(known)]
        oldest, half_life = (
            len(self.log) - len(self.window(events, turns)),
            model.pop("half_life", 0),
        )
        for chair, rank, value, event, luck in self.fact_list(viewer, **model):
            age = self.turn - self.log[event][5]
            if event >= oldest and (not half_life or luck < 2 ** (-age / half_life)):
                known[chair][rank] = value
        return known

    def memory_asks(self, **limits):
        """The asks among which a memory bot picks."""
        known, legal = self.beliefs(self.mover, **limits), self.legal()
        sure = [(t, rank) for t, rank in legal if known[t][rank] == HOLDS]
        return sure or [(t, rank) for t, rank in legal if known[t][rank] != LACKS] or legal


def grid(counters):
    return [[counter.get(rank, 0) for rank in range(13)] for counter in counters]


def splitmix(key, n):
    """The n-th output, from 0, of SplitMix64 seeded with `key`."""
    z = (key + (n + 1) * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


@lru_cache(maxsize=50_000)
def lucks(key, viewer, event):
    bits = splitmix(splitmix(key, 2**32 + viewer), event)
    return tuple((bits // 65536**n % 65536 + 0.5) / 65536 for n in range(3))


def pick(options, key, n):
    return options[(splitmix(key, n) >> 32) * len(options) >> 32]


def stream(seed, deal, branch):
    return splitmix(splitmix(splitmix(seed, 0), deal), branch)


def shuffled(seed, deal, ranks=13):
    left, deck = list(range(4 * ranks)), []
    for n in range(4 * ranks):
        card = pick(left, stream(seed, deal, 0), n)
        left.remove(card)
        deck.append(card % ranks)
    return deck


def play(rules, windows, seed, deal, seating):
    """A whole tournament game between memory bots, from the documented random streams."""
    game = Game(rules, len(windows), shuffled(seed, deal, rules.ranks))
    game.key = stream(seed, deal, seating + 1)
    while game.mover is not None:
        options = game.memory_asks(**windows[game.mover])
        game.ask(*pick(options, game.key, game.asks))
    return game
