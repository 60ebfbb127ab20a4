from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.dm.parse import USAGE, Command, Misuse, parse

POST, ARTICLE = "https://social.example/@sam/1", "https://example.org/check#2"


@pytest.mark.parametrize(
    ("message", "command"),
    [
        ("approve 12", Command("approve", 12)),
        ("@factbot@social.example  APPROVE  #12 2.", Command("approve", 12, 2)),
        ("“Approve case 12, draft 3”", Command("approve", 12, 3)),
        ("approve draft 3 of 12", Command("approve", 12, 3)),
        ("12 approve @factbot", Command("approve", 12)),
        ("approve\u00a0１２ override", Command("approve", 12, override=True)),
        (f"link {POST} {ARTICLE}", Command("link", urls=(POST, ARTICLE))),
        (f"{POST}\n{ARTICLE}", Command("link", urls=(POST, ARTICLE))),
        (f"Link <{ARTICLE}> to 7", Command("link", 7, urls=(ARTICLE,))),
        ("edit 4 “Not so: it's 12, not 21.”", Command("edit", 4, text="Not so: it's 12, not 21.")),
        ('Edit #4: "A" is not "B"\nat all', Command("edit", 4, text='"A" is not "B"\nat all')),
        ("edit 4 -3% was the figure", Command("edit", 4, text="-3% was the figure")),
        ("rate 4 mostly false", Command("rate", 4, text="mostly false")),
        ("rate Pants on Fire 4", Command("rate", 4, text="Pants on Fire")),
        ("reject 4", Command("reject", 4)),
        ("reject 4 a joke", Command("reject", 4, text="a joke")),
        (f"posted 4 {POST}", Command("posted", 4, urls=(POST,))),
        ("check: bicycles are banned", Command("check", text="bicycles are banned")),
        ("/Queue", Command("queue")),
        ("pause please", Command("pause")),
        ("don't approve 12", None),
        ("should I approve 12?", None),
        ("thanks!", None),
    ],
)
def test_commands_as_people_type_them(message, command):
    assert parse(message) == command


@pytest.mark.parametrize(
    "message",
    [
        "approve",
        "approve 12?",
        "approve 1 2 3",
        "approve 12 but not yet",
        "approve 1.5",
        "approve 1, 2",
        "edit 4",
        "undo",
    ],
)
def test_a_doubtful_command_is_answered_with_its_usage(message):
    with pytest.raises(Misuse):
        parse(message)


@given(
    st.lists(st.sampled_from([*USAGE, "1", "#2", POST, "@a", "“", "\n"]) | st.text(max_size=8)).map(" ".join)
)
def test_any_message_gives_a_known_command_or_none(message):
    with suppress(Misuse):
        command = parse(message)
        assert command is None or command.verb in USAGE


@given(st.from_regex(r"[A-Za-z][ -~\n]{0,60}[a-z.]", fullmatch=True))
def test_an_edit_keeps_its_text_exactly(text):
    assert parse(f"@factbot edit 7 {text}").text == text
