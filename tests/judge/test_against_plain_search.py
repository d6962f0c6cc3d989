"""The array judge against the definitions, worked one reply at a time with the referee alone."""

import json
from collections import Counter
from functools import cache
from random import Random
from tempfile import TemporaryDirectory

from hypothesis import given
from hypothesis import strategies as st
from support import found, rule_sets

from bidcheck.checks.cross.apart import solve_here
from bidcheck.checks.cross.run import cross_check, search
from bidcheck.checks.engines.protocol import read_reply
from bidcheck.checks.gate.audit import blank_report
from bidcheck.checks.gate.verdict import conclude
from bidcheck.checks.proof import referee
from bidcheck.checks.proof.referee import Position
from bidcheck.checks.report.record import RESULTS, Auction
from bidcheck.checks.settings.model import Settings
from bidcheck.checks.states import coins, holder, holders
from bidcheck.checks.survey.spool import Spool
from bidcheck.checks.survey.survey import Survey
from bidcheck.solvers.rules import OTHER

FORFEIT = -1


class ArbitraryEngine:
    """Fixed but arbitrary answers, a few of them illegal."""

    name, ops, restarts = "arbitrary", ("play",), 0

    def __init__(self, rules, seed):
        self.rules, self.seed = rules, seed

    def decision(self, board, seat, mine, theirs, token):
        chance = Random(repr((self.seed, board, seat, mine, theirs, bool(token))))
        if chance.random() < 0.05:
            return chance.randint(-1, mine + 1), chance.randint(-1, len(board)), True
        free = [at for at, mark in enumerate(board) if mark == "."]
        bid = chance.randint(min(self.rules.min_bid, mine), mine)
        return bid, chance.choice(free), chance.random() < 0.5

    def cancel(self):
        pass

    def ask(self, requests):
        for at, r in enumerate(requests):
            said = [
                self.decision(r.board, r.seat, *p, r.token)
                for p in zip(r.mine, r.theirs, strict=True)
            ]
            lists = dict(zip(("bids", "squares", "spend"), zip(*said, strict=True), strict=True))
            yield at, read_reply(json.dumps({"id": r.id, **lists}).encode(), r)


class PlainSearch:
    def __init__(self, rules, seat, engine):
        self.rules, self.seat, self.engine = rules, seat, engine
        self.guarantee, self.against_best = cache(self.guarantee), cache(self.against_best)
        self.ways = cache(lambda *decision, ways=self.ways: list(ways(*decision)))

    def decision(self, position):
        return self.engine.decision(
            position.board, self.seat, *position.purses(self.seat), position.token == self.seat
        )

    def ways(self, position, bid, square, spend):
        """For each reply, and each seat that may win the auction, the positions that follow."""
        rules, seat, token = self.rules, self.seat, position.token
        free = [at for at, mark in enumerate(position.board) if mark == "."]
        theirs = position.purses(seat)[1]
        for reply in range(min(rules.min_bid, theirs), theirs + 1):
            bids = {seat: bid, OTHER[seat]: reply}
            for choice in [spend] if token == seat else [True, False]:
                winners = (
                    [max(bids, key=bids.get)]
                    if bid != reply
                    else referee.tie_winners(rules, token, choice)
                )
                yield [
                    [
                        referee.play(
                            rules,
                            position,
                            Auction(bids["X"], bids["O"], winner, at, token, choice),
                        )
                        if at in free
                        else None
                        for at in ([square] if winner == seat else free)
                    ]
                    for winner in winners
                ]

    def secures(self, position, decision, later, lucky):
        if not referee.may_bid(self.rules, decision[0], position.purses(self.seat)[0]):
            return FORFEIT
        return min(
            (max if lucky else min)(min(later(p) if p else FORFEIT for p in way) for way in reply)
            for reply in self.ways(position, *decision)
        )

    def guarantee(self, position, lucky):
        if result := referee.result(self.rules, position, self.seat):
            return RESULTS.index(result)
        return max(
            self.secures(position, (bid, square, spend), lambda p: self.guarantee(p, lucky), lucky)
            for bid in range(position.purses(self.seat)[0] + 1)
            for square, mark in enumerate(position.board)
            if mark == "."
            for spend in ([True, False] if self.rules.ties == "advantage" else [True])
        )

    def kind(self, position):
        decision, due = self.decision(position), self.guarantee(position, False)
        hoped = self.secures(position, decision, lambda p: self.guarantee(p, True), True)
        sure = self.secures(position, decision, lambda p: self.guarantee(p, False), False)
        if hoped < due:
            return "illegal" if hoped == FORFEIT else f"{RESULTS[due]}_lost"
        return "not_judged" if sure < self.guarantee(position, True) else None

    def against_best(self, position):
        if result := referee.result(self.rules, position, self.seat):
            return RESULTS.index(result)
        return max(self.secures(position, self.decision(position), self.against_best, True), 0)

    def arising(self, starts):
        seen, pending = set(), list(starts)
        while pending:
            position = pending.pop()
            if position and position not in seen and not referee.result(self.rules, position, "X"):
                seen.add(position)
                if self.kind(position) != "illegal":
                    replies = self.ways(position, *self.decision(position))
                    pending += [after for reply in replies for way in reply for after in way]
        return seen


@given(
    rule_sets(4, 4), st.integers(0, 99), st.sampled_from("XO"), st.sampled_from(["all", "games"])
)
def test_counts_opening_and_witnesses(rules, seed, seat, scope):
    truth, engine, settings = (
        search(rules),
        ArbitraryEngine(rules, seed),
        Settings(seat=seat, scope=scope),
    )
    _, answers = cross_check(rules, truth, lambda: solve_here(rules))
    report = blank_report(settings)
    with TemporaryDirectory() as folder:
        survey = Survey(truth, settings, Spool(folder))
        survey.ask([engine], survey.blocks)
        conclude(report, answers, survey, engine, None, 0)

    plain = PlainSearch(rules, seat, engine)
    starts = [
        Position("." * rules.cells, stake, rules.pot - stake, token)
        for stake in range(rules.pot + 1)
        for token in holders(rules)
    ]
    asked = (
        plain.arising(starts)
        if scope == "games"
        else [
            Position(board, *coins(truth, seat, state), holder(truth, seat, state))
            for board in truth.tree.names_of(truth.tree.is_open.nonzero()[0])
            for state in range(truth.purses.size)
        ]
    )
    kinds = Counter(filter(None, map(plain.kind, asked)))
    assert (report.engine.decisions, report.engine.not_judged) == (
        len(asked),
        kinds.pop("not_judged", 0),
    )
    assert found(report) == kinds
    beaten = {p.x_coins for p in starts if plain.against_best(p) < plain.guarantee(p, False)}
    assert report.engine.opening[seat] == (sorted(beaten) if kinds else [])

    for finding in report.findings:
        game = referee.positions(rules, finding.witness)
        assert plain.kind(game[finding.witness.at]) == finding.kind
        if rules.ties != "unknown":
            assert finding.reachable == (game[finding.witness.at] in plain.arising(starts))
        assert game[0] in starts or not finding.reachable
        assert not finding.witness.forfeit or plain.kind(game[-1]) == "illegal"
        for position, auction in zip(game, finding.witness.auctions, strict=False):
            bid, square, _ = plain.decision(position)
            assert bid == (auction.x_bid if seat == "X" else auction.o_bid)
            assert auction.winner != seat or auction.square == square
