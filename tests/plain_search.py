"""An arbitrary engine, its audit, and the whole game worked out from the definition alone."""

import json
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from random import Random
from types import SimpleNamespace

from msgspec.structs import replace

from bidcheck.checks.engines.command import Command
from bidcheck.checks.engines.engine import Engine
from bidcheck.checks.engines.pool import Pool
from bidcheck.checks.engines.protocol import read_response
from bidcheck.checks.gate.audit import Job, collect, conclude
from bidcheck.checks.judge.definition import Grade, PlainJudge
from bidcheck.checks.model import auction as plain
from bidcheck.checks.model.cross_check import CheckResult, CrossCheck
from bidcheck.checks.model.terms import DRAW, LOSS, RESULTS, WIN, Decision
from bidcheck.checks.settings.caller import Caller, Shard
from bidcheck.checks.settings.model import Settings
from bidcheck.checks.sources.registry import source_for


class ArbitraryEngine:
    """Fixed but arbitrary decisions, a few of them illegal, and arbitrary claims."""

    def __init__(self, rules, seed):
        self.rules, self.seed = rules, seed

    def decision(self, board, seat, mine, theirs, token):
        chance = Random(repr((self.seed, board, seat, mine, theirs, bool(token))))
        if chance.random() < 0.05:
            return Decision(chance.randint(-1, mine + 1), chance.randint(-1, len(board)))
        bid = chance.choice(plain.legal_bids(self.rules, mine))
        return Decision(bid, chance.choice(plain.free_squares(board)), chance.random() < 0.5)

    def outcome(self, *state):
        return RESULTS[sum(self.decision(*state)) % 3]

    def price(self, board):
        return str(Fraction(board.count("X") % 3, 2))

    def ask(self, requests, advance=None):
        for at, r in enumerate(requests):
            states = [
                (r.board, r.seat, *pair, r.token) for pair in zip(r.mine, r.theirs, strict=True)
            ]
            said = [self.decision(*state) for state in states]
            line = dict(zip(("bids", "squares", "spend"), zip(*said, strict=True), strict=False))
            line |= {"outcomes": [self.outcome(*s) for s in states], "price": self.price(r.board)}
            yield at, read_response(json.dumps({"id": at, **line}).encode(), at, r)


def audit_in_this_process(game, engine, **options):
    return report_and_log(game, engine, **options)[0]


def report_and_log(game, engine, ops=("play", "outcome", "price"), **options):
    settings = Settings(cmd="none", **options)
    make = partial(Engine, Command("arbitrary", [], Path()), game.rules, 0, 1)
    pool = Pool(make, jobs=1, restarts=0)
    pool.first.ask, pool.first.ops = engine.ask, list(ops)
    job = Job(settings, Caller(Path()), None)
    job.source = source_for(settings.scope)(settings, pool, job.caller)
    agreed = CrossCheck(checks=[CheckResult("made_by_the_caller", "")])
    solved = SimpleNamespace(
        game=game, cross_check=lambda: agreed, check_meanwhile=lambda on_failure: None
    )
    report = conclude(job, solved, log := collect(job, solved, Shard()))
    assert report.fault is None
    return replace(report, rules=game.rules), log


class PlainSearch:
    """The whole game from the definition alone, with no solver."""

    def __init__(self, rules, seat, engine):
        self.rules, self.seat, self.engine = rules, seat, engine
        self.guarantee, self.against_best = cache(self.guarantee), cache(self.against_best)
        self.judge = PlainJudge(rules, self.guarantee)

    def question(self, position):
        return position.board, self.seat, *position.purses(self.seat), position.token == self.seat

    def decision(self, position):
        return self.engine.decision(*self.question(position))

    def guarantee(self, position, seat, lucky):
        if result := plain.result(self.rules, position, seat):
            return RESULTS.index(result)
        chooses = plain.chooser(self.rules, position.token) == seat
        secured = [
            (self.judge.secures(position, seat, Decision(bid, square, spend), lucky), bid)
            for bid in plain.legal_bids(self.rules, position.purses(seat)[0])
            for square in plain.free_squares(position.board)
            for spend in ([True, False] if chooses else [True])
        ]
        winning = {bid for result, bid in secured if result == WIN}
        can_be_tied = winning <= set(plain.legal_bids(self.rules, position.purses(seat)[1]))
        if len(winning) == 1 and can_be_tied and not plain.tie_winners(self.rules, position, None):
            return DRAW
        return max(secured)[0]

    def kind(self, position):
        grade = self.judge.grade(position, self.seat, self.decision(position))
        named = {Grade.RIGHT: None, Grade.NOT_JUDGED: "not_judged", Grade.FORFEITS: "illegal"}
        return named.get(grade, f"{RESULTS[self.guarantee(position, self.seat, False)]}_lost")

    def against_best(self, position, seat, lucky):
        if result := plain.result(self.rules, position, seat):
            return RESULTS.index(result)
        decision = self.decision(position)
        gets = PlainJudge(self.rules, self.against_best).secures(position, seat, decision, True)
        return max(gets, LOSS)

    def arising(self, starts):
        seen, pending = set(), list(starts)
        while pending:
            position = pending.pop()
            if position in seen or plain.result(self.rules, position, "X"):
                continue
            seen.add(position)
            decision, free = self.decision(position), plain.free_squares(position.board)
            if plain.is_legal(self.rules, position, self.seat, decision):
                pending += [
                    plain.marked(paid, winner, square)
                    for reply in plain.legal_bids(self.rules, position.purses(self.seat)[1])
                    for winner, paid in plain.ways(self.rules, position, self.seat, decision, reply)
                    for square in free
                    if winner != self.seat or square == decision.square
                ]
        return seen
