"""What an audit judged, and the sentences that are true of such a thing.

A table has cells, a solver has claims, and a player has decisions and games.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from ...solvers.rules import Seat
from ..model.auction import chooser
from ..model.finding import Start
from ..model.record import EngineResult, Report
from ..model.terms import COMMON_KINDS, FORFEITING
from ..model.text import count, listed
from . import strength_words
from .words import KIND, by_seat, needs_chance, percent, stakes, stakes_by_result

SHOW_DICE = (
    "To learn which random bids are best, run `pip install numba`, and replace `play` with two "
    "functions that take the same arguments: `bids` returns a weight for each bid from 0 to "
    "`mine`, and `place` returns the square to take after it has won. The audit then shows how "
    "the weights fall short in one state, and the best ones there."
)
HOW_TO_GATE = (
    "Few engines are perfect. To fail only when this one gets weaker, add --compare strength "
    "--baseline FILE, and --update-baseline the first time."
)


class Subject(ABC):
    about_findings: str  # what a reader of the page needs to know before the first one
    plays = False
    covers_every_start = False

    def __init__(self, report: Report, engine: EngineResult) -> None:
        self.report, self.engine = report, engine
        self.plan, self.rules = report.plan, report.rules

    def faults(self) -> str:
        """It completes "The engine has ..."."""
        counts = self.engine.counts
        kinds = sorted(counts, key=lambda kind: kind not in FORFEITING)
        return listed(count(counts[kind], *KIND[kind]) for kind in kinds if counts[kind])

    def faultless(self) -> str:
        """The verdict if there is no fault. It follows the engine's name."""
        return "was right wherever it was judged"

    @abstractmethod
    def judged(self) -> str:
        """How much was judged, and of how much."""

    def limits(self) -> Iterator[str]:
        """What the verdict does not cover."""
        yield f"Judged: {self.judged()}."

    def strength(self) -> Iterator[str]:
        """How well it plays. The sentence that matters most comes first."""
        yield from ()

    def beaten_at(self, token: Seat | None) -> dict[Seat, list[int]]:
        """The stakes, for each seat in which it can be asked whether it is beaten."""
        return {}

    def advice(self) -> Iterator[str]:
        """What its author can do next, besides fixing the findings."""
        yield from ()

    def notes(self) -> Iterator[str]:
        yield from ()

    @property
    def _starts(self) -> str:
        return strength_words.starts(self.rules, self.plan.seats, self.plan.stake, self.plan.token)


class SolverSubject(Subject):
    about_findings = "Each finding is the wrong claim of its sort that is nearest the game's end."
    _unit = "claim"

    def judged(self) -> str:
        boards, every = self.engine.boards or 0, self.report.cross_check.boards
        claims = count(self.engine.claims or 0, self._unit)
        return f"{claims} on {boards:,} of {every:,} boards ({percent(boards, every)})"


class TableSubject(SolverSubject):
    about_findings = "Each finding explains one wrong cell. The list after them has every one."
    _unit = "cell"

    def faults(self) -> str:
        return count(sum(self.engine.counts.values()), "wrong cell")

    def faultless(self) -> str:
        return "is right in every cell that was judged"


class PlayerSubject(Subject):
    about_findings = (
        "A decision is a bid, with the square to take if that bid wins. It is a mistake if some "
        "reply takes away a win or a draw that could be forced. Each finding shows one of a sort."
    )
    plays = True

    def __init__(self, report: Report, engine: EngineResult) -> None:
        super().__init__(report, engine)
        is_narrowed = self._from_one_stake or self._with_one_holder
        self.covers_every_start = engine.opening_complete and not is_narrowed

    def faultless(self) -> str:
        if self.engine.share_judged < 1:
            return super().faultless()
        return f"made no mistake in {count(self.engine.decisions, 'decision')}"

    def judged(self) -> str:
        judged, every = self.engine.decisions - self.engine.not_judged, self.engine.possible
        return f"{judged:,} of {every:,} decisions ({percent(judged, every)})"

    def limits(self) -> Iterator[str]:
        engine = self.engine
        if self._seems_random() and not self.report.baseline:
            yield "It seems to be random or to keep state, so those faults are a sample."
        if engine.share_judged < 1:
            yield f"Judged: {self.judged()}{self._if_all_that_it_meets()}."
        if engine.not_judged:
            yield (
                f"Of those asked, {percent(engine.not_judged, engine.decisions)} depend on the tie "
                "rule. To judge them all, name it with --ties (toss and rebid are choices too)."
            )
        if engine.decisions and engine.at_stake == 0:
            yield "None had a win or a draw to lose, so any legal decision would pass."
        elif self.rules.both_pay and 0 < (engine.at_stake or 0) < engine.decisions:
            yield (
                f"In {engine.at_stake:,} of the {engine.decisions:,} decisions asked, a win or a "
                "draw could be forced. The rest were checked only for being legal."
            )

    def strength(self) -> Iterator[str]:
        yield from self._how_it_does()
        if self.engine.groups and not (self.engine.strength or self.report.fault):
            yield "Add --strength for a score."

    def _how_it_does(self) -> Iterator[str]:
        engine, lost = self.engine, self.engine.loses_from
        loses = "loses" if self._has_one_game_a_stake() else "can lose"
        always_loses = all(len(lost.get(seat, ())) > self.rules.pot for seat in self.plan.seats)
        if always_loses:
            yield f"It {loses} at every stake{self._if_one_seat} to an opponent who knows its bids."
        if engine.strength:
            yield strength_words.in_brief(engine.strength, engine.perfect_strength)
        if by_chance := [start for start in engine.starts if start.needs_chance]:
            yield self._value_of(by_chance)
        if always_loses or (engine.starts and self._from_one_stake):
            return
        if self.rules.both_pay and by_seat(lost):
            yield f"It {loses} to an opponent who knows its bids {by_seat(lost)}."
        yield self._opening()

    def beaten_at(self, token: Seat | None) -> dict[Seat, list[int]]:
        by_token = self.engine.opening_by_token
        opening = by_token[token] if by_token and token else self.engine.opening
        return {seat: opening[seat] for seat in self.plan.seats}

    def advice(self) -> Iterator[str]:
        report, engine = self.report, self.engine
        by_chance = stakes_by_result(report.cross_check.bands, self.rules).get("up to chance")
        if by_chance and self.plan.stake is None:
            yield self._beyond_the_findings(stakes(sorted(set(by_chance))))
            yield f"--stake N gives what best play scores from there. {SHOW_DICE}"
        elif any(start.needs_chance for start in engine.starts):
            yield self._beyond_the_findings("the named start")
            yield SHOW_DICE
        if self._seems_random():
            yield (
                "The engine gave two different answers to one question. If it is random, any "
                "change will move its faults to other states, so judge a change by its scores."
            )
        only_plays_badly = {group.kind for group in engine.groups} <= {"win_lost", "draw_lost"}
        has_chosen_a_gate = report.baseline or not set(self.plan.fail_on) >= set(COMMON_KINDS)
        if report.status == "fail" and only_plays_badly and not has_chosen_a_gate:
            yield HOW_TO_GATE

    def notes(self) -> Iterator[str]:
        if self.rules.rebids:
            yield (
                "An engine that always repeats its bid after a tie can be tied for ever, which is "
                "a draw. That is not judged: to win, it must vary its bid among the safe ones."
            )

    def _beyond_the_findings(self, starts: str) -> str:
        first = "Mend the findings first: they need no random bids. " * bool(self.engine.groups)
        return (
            f"{first}From {starts} best play {needs_chance(self.rules)}, so a decision that is no "
            "mistake may still be poor."
        )

    def _if_all_that_it_meets(self) -> str:
        if self.report.scope != "games" or not self.engine.opening_complete or self._seems_random():
            return ""
        where = "" if self.covers_every_start and self.plan.seats[1:] else f" {self._starts}"
        return f", which are all that its own games can reach{where}"

    def _has_one_game_a_stake(self) -> bool:
        return not (self.rules.tosses or self.rules.has_token or self._seems_random())

    def _seems_random(self) -> bool:
        decisions = (one for one in self.report.findings if one.question.op == "play")
        return not self.report.fault and not all(one.question.alone for one in decisions)

    def _opening(self) -> str:
        engine, plan = self.engine, self.plan
        if beaten := by_seat(engine.opening):
            is_all = engine.opening_complete or self._from_one_stake
            # Where both pay, it is also said to lose, at other stakes. "Beaten" would clash.
            does = "misses what could be forced" if self.rules.both_pay else "can be beaten"
            return f"It {does} {beaten}{'' if is_all else ', and perhaps at others'}."
        if not engine.opening_complete:
            return "What was judged shows no way to beat it from the start. There may be one."
        holder = f" with the token held by {plan.token}" * self._with_one_holder
        return f"It cannot be beaten from the empty board{self._if_one_seat}{holder}."

    def _value_of(self, starts: list[Start]) -> str:
        def as_seat(start: Start) -> str:
            return f"as {start.seat}{f' (token with {start.game.token})' * bool(start.game.token)}"

        said = f"From stake {starts[0].game.stake} best play {needs_chance(self.rules)}."
        if why := starts[0].why_no_value:
            return f"{said} Its value is not worked out: {why}."
        values = listed(f"{start.value:.6f} {as_seat(start)}" for start in starts)
        return f"{said} Best play averages {values}, where a win is 1 and a draw 1/2."

    @property
    def _if_one_seat(self) -> str:
        return "" if self.plan.seats[1:] else f" as {self.plan.seats[0]}"

    @property
    def _from_one_stake(self) -> bool:
        covered = self.report.coverage
        return bool(covered and covered.follows_games and covered.stake is not None)

    @property
    def _with_one_holder(self) -> bool:
        covered = self.report.coverage
        return bool(covered and covered.follows_games and covered.token)


class LiveSubject(PlayerSubject):
    def faultless(self) -> str:
        return Subject.faultless(self)  # even with every state met, another history may differ

    def limits(self) -> Iterator[str]:
        yield f"That is a sample of {count(self.engine.games or 0, 'live game')}."
        yield from super().limits()

    def strength(self) -> Iterator[str]:
        engine = self.engine
        if engine.games and (ends := engine.game_results):
            yield (
                f"In {count(engine.games, 'game')} it won {ends['win']:,}, drew "
                f"{ends['draw']:,} and lost {ends['loss']:,}, against an opponent who sees its "
                "bids and punishes any mistake, but also gives chances away."
            )
        if below := engine.games_below_guarantee:
            mistakes = sum(group.count for group in engine.groups if group.op == "play")
            yield (
                f"In {below:,} of them it got less than it could have forced. It made "
                f"{count(mistakes, 'different mistake')}, and one mistake can spoil many games."
            )
        yield from super().strength()

    def _seems_random(self) -> bool:
        return False  # no question of a live game is asked by itself

    def _has_one_game_a_stake(self) -> bool:
        return False


class DiceSubject(Subject):
    about_findings = "Each finding shows one state. Its bids are drawn by the engine's weights."
    plays = True

    def faultless(self) -> str:
        margin = self.plan.margin
        return f"falls short of best play by at most the margin of {margin:g} {self._starts}"

    def judged(self) -> str:
        return f"{self.engine.decisions:,} mixes and squares: all that its own games can come to"

    def limits(self) -> Iterator[str]:
        if self.engine.strength and self.engine.strength.value == 0:
            yield "Its starts are lost whatever it does, so any legal mix would pass."

    def strength(self) -> Iterator[str]:
        if self.engine.strength:
            yield strength_words.in_brief(self.engine.strength, None)
        if exploitable := by_seat(self.engine.exploitable_from):
            yield f"It falls short of best play by over {self.plan.margin:g} {exploitable}."

    def advice(self) -> Iterator[str]:
        if self.engine.counts.get("exploitable"):
            yield (
                "Each finding shows one state, and others may lose more. For a best mix in any "
                "state, run `bidcheck explain BOARD --stake N` with your rules, where N is X's "
                "coins. Follow your progress by the score against the best opponent."
            )

    def notes(self) -> Iterator[str]:
        if chooser(self.rules, "X"):
            yield "An engine that shows its dice always spends the token on a tie."


def subject_of(report: Report) -> Subject | None:
    if not (engine := report.engine):
        return None
    if engine.shows_dice:
        return DiceSubject(report, engine)
    if "play" in engine.ops:
        return (PlayerSubject if engine.games is None else LiveSubject)(report, engine)
    return (TableSubject if engine.is_table else SolverSubject)(report, engine)
