"""The pytest plugin's options. Unless one is given, nothing more of bidcheck is imported."""

import pytest

from ..settings.options import AUDIT_OPTIONS, RULE_OPTIONS, Option

OPTIONS = (
    Option("engine", "ENGINE", "Judge a .py, .js, .mjs or .cjs file, or a Python module."),
    *(option for option in AUDIT_OPTIONS if option.name != "jobs"),  # -n says how many
    *RULE_OPTIONS,
)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("bidcheck", "bidding tic-tac-toe audit")
    group.addoption(
        "--bidcheck", action="store_true", help="Run the audit as the settings file has it."
    )
    for name, metavar, help_text in OPTIONS:
        kind = {"metavar": metavar} if metavar else {"action": "store_true"}
        group.addoption(f"--bidcheck-{name}", default=None, help=help_text, **kind)


_CONFIGURED = pytest.StashKey[bool]()


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    """If pytest ends before `pytest_configure`, as on a misspelt option, no old verdict stays."""

    def withdraw() -> None:
        if _CONFIGURED not in early_config.stash:
            from .places import withdraw_reports_of_pytest

            withdraw_reports_of_pytest(early_config, args)

    only_tells = {"-h", "--help", "-V", "--version"} & set(args)
    if any(str(word).startswith("--bid") for word in args) and not only_tells:
        early_config.add_cleanup(withdraw)


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_CONFIGURED] = True
    given = {option.setting: config.getoption(f"bidcheck_{option.setting}") for option in OPTIONS}
    wanted = config.getoption("bidcheck") or any(value is not None for value in given.values())
    if wanted and not config.getoption("help"):
        from .session import register

        register(config, given)
