"""The perfect player for other rules than it is told. Each file is named for those it fails."""

import bidcheck


def player(**believed):
    games = []

    def setup(rules):
        board = f"{rules.pop('rows')}x{rules.pop('columns')}"
        games.append(bidcheck.solve(board=board, **rules | believed))

    def play(board, seat, mine, theirs, token=False):
        return games[0].play(board, seat, mine, theirs, token)

    return setup, play
