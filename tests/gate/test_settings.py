import pytest
from support import SHELF, TINY, flat, write

from bidcheck.checks.api import BidcheckError, Settings, audit
from bidcheck.checks.settings.lookup import merged, settings_for, stored_settings
from bidcheck.checks.settings.model import checked
from bidcheck.checks.settings.options import AUDIT_OPTIONS, RULE_OPTIONS
from bidcheck.checks.settings.parsing import parse

pytestmark = pytest.mark.system


def stored(**given):
    return checked(parse(merged(stored_settings(), given)))


def test_every_option_is_a_setting():
    names = {option.setting for option in (*AUDIT_OPTIONS, *RULE_OPTIONS)}
    assert names | {"engine"} == set(Settings.__struct_fields__)


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("bidcheck.toml", "schema = 1"),
        ("pyproject.toml", "[tool.bidcheck]"),
        ("bidcheck.toml", "[tool.bidcheck]"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_settings_are_read_from_a_file(folder, name, head, encoding):
    text = (
        f'{head}\r\npot = 100\r\nmin-bid = 1\r\nfull_board = "Richer"\r\nfail-on = ["illegal"]\r\n'
    )
    (folder / name).write_bytes(text.encode(encoding))
    assert stored() == Settings(pot=100, min_bid=1, full_board="richer", fail_on=("illegal",))


def test_what_is_typed_comes_first_and_paths_are_from_the_file(folder, monkeypatch):
    write(
        "bidcheck.toml",
        'engine = "bot.py"\nbaseline = "b.json"\npot = 100\nscope = "games"\nstake = 5',
    )
    (folder / "src").mkdir()
    monkeypatch.chdir("src")
    assert (stored().engine, stored().folder, stored().baseline) == ("bot.py", "..", "../b.json")
    assert stored(cmd="./bot", pot="8", scope="all") == Settings(
        cmd="./bot", pot=8, stake=5, baseline="../b.json"
    )
    assert settings_for({}) == Settings(pot=100)


def test_the_default_pot_follows_the_payment(folder):
    assert (stored().rules.pot, stored(payment="poorman").rules.pot) == (512, 200)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tie = 'x'", "no setting 'tie'. Did you mean 'ties'"),
        ("pot = true", "pot cannot be True"),
        ("pot = ", "not valid TOML"),
        ("schema = 2", "format version 2"),
        ("update-baseline = true", "only with the option"),
    ],
)
def test_a_wrong_settings_file(folder, text, message):
    write("bidcheck.toml", text)
    with pytest.raises(BidcheckError, match=message):
        stored()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("audit --pot -1", "pot cannot be '-1': expected a whole number >= 0"),
        ("table --pot 16385", "past the limit of 16,384"),
        ("audit --payment poorman --pot 301", "past the limit of 300"),
        ("audit --board 4x4", "16 cells"),
        ("match perfect fixed --board 3x4 --pot 8192", "pot can be 4,703 at most"),
        ("audit --board big", "ROWSxCOLUMNS"),
        ("audit --ties dice", "choose from o, x, advantage, alternate, unknown, toss, rebid, last"),
        ("audit --ties richer,advantage", "richer,o, richer,x, richer,toss, richer,rebid"),
        ("audit --payment all-pay", "choose from richman, poorman, all-pay-richman"),
        ("audit --all-pay", "No such option"),
        ("audit e.py --fail-on typos", "choose from illegal"),
        ("audit e.py --cmd bot", "not both"),
        ("audit --stake 5", "need an engine"),
        ("audit e.py --scope games --stake 513", "more than the pot"),
        ("audit e.py --scope games --token X", "needs a tie token"),
        ("audit e.py --update-baseline", "needs --baseline"),
        ("audit e.py --timeout nan", "timeout cannot be"),
        ("audit --baseline b.json", "need an engine"),
        ("audit --json absent/r.json", "its folder does not exist"),
        ("audit --html .", "it is a folder"),
        ("audit --json - --junit -", "cannot both be"),
        ("audit e.py --json e.py", "is the engine"),
        ("audit --pot null", "pot cannot be"),
        ("audit e.py --fail-on-fixed", "needs --baseline"),
    ],
)
def test_a_wrong_call_is_refused(bidcheck, words, message):
    done = bidcheck(*words.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in flat(done.stderr)


def test_an_unwritable_report_is_refused_before_the_engine_starts(folder):
    with pytest.raises(BidcheckError, match="cannot write"):
        audit(Settings(cmd="touch started", json="absent/r.json"))
    assert not (folder / "started").exists()


def test_the_python_api(folder):
    report = audit(Settings(engine=str(SHELF / "below_zero.py"), **TINY))
    assert (report.status, report.exit_code, report.findings[0].bid) == ("fail", 1, -1)
    with pytest.raises(BidcheckError, match="ties cannot be"):
        audit(Settings(ties="dice"))


def test_numbers_as_people_type_them(folder):
    assert stored(timeout=".5", seed="007", pot=" 100") == Settings(timeout=0.5, seed=7, pot=100)


@pytest.mark.parametrize("rest", [b"x = {\n}", b"# caf\xe9"])
def test_an_unreadable_pyproject_matters_only_if_it_has_our_table(folder, rest):
    (folder / "pyproject.toml").write_bytes(b'[project]\ndependencies = ["bidcheck"]\n' + rest)
    assert stored() == Settings()
    (folder / "pyproject.toml").write_bytes(b"[tool.bidcheck]\npot = 8\n" + rest)
    with pytest.raises(BidcheckError, match=r"pyproject\.toml is not"):
        stored()


def test_an_inline_table_counts(folder):
    write("pyproject.toml", "[tool]\nother = [1]\nbidcheck = { pot = 8 }")
    assert stored().pot == 8


@pytest.mark.slow
def test_no_setting_is_dropped_unsaid(bidcheck):
    write("pyproject.toml", "[tool.BidCheck]\nengine = 'engine.py'")
    assert "belong under [tool.bidcheck]" in bidcheck("audit", "--board=1x3").stderr
    write("pyproject.toml", "[tool.bidcheck]\nboard = '1x3'")
    assert not bidcheck("audit").stderr
    write("bidcheck.toml", "board = '1x3'")
    assert "pyproject.toml are not read: only bidcheck.toml" in bidcheck("audit").stderr
    write("bidcheck.toml", "fail-on = ['error']\nfail_on = ['illegal']")
    done = bidcheck("audit")
    assert (done.returncode, "both fail-on and fail_on" in done.stderr) == (2, True)
