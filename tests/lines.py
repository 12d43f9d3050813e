"""Random lines that draw on every game command, for the property tests."""

from inkledger import values
from inkledger.fields import Between, Cast, Held, describe
from inkledger_cli.commands import WRITES
from inkledger_cli.script import split
from inkledger_cli.tree import locate
from inkledger_cli.writing import offer

OPENING = [
    "dice use genesys",
    "toon add Pip --might 3 --willpower 1 --want Fame --xp 40 --stat Savvy=2 --stat Intellect=2",
    "toon add Mo --might 1 --willpower 1 --player Ben --bonus-gag 2",
    "npc add Grimsby --might 1 --willpower 1 --one-shot",
    "vehicle add Sled --hull 4",
    "bond set Pip Mo 1",
    "bond set Mo Pip -1",
    "bit add Pip Take --limit scene",
    "session start",
]
_TEXTS = {
    "result": ["success", "failure, 2 banes", "success, 6 boons", "success, breakthrough"],
    "pool": ["yggpp", "gp"],
    "difficulty": ["easy", "2"],
    "date": ["2026-09-04", "2026-10-02"],
    "stat": ["Savvy=3"],
    "skill": ["Pratfall", "Performance", "Fourth-Wall"],
    "move": ["Might", "Willpower"],
    "wildcard": ["Willpower"],
    "value": ["0", "1", "3", "true", "false"],
    "name": ["Ace", "Bix", "Cog", "Dab", "Elm", "Fig"],
    "new": ["Gum", "Hop"],
}
# The clock and the commonest moves come more often, so that histories go somewhere.
_OFTEN = [
    *("session start", "session end", "scene", "round", "season start", "season finale"),
    *("gag spend", "chaos spend", "hit", "hit", "strain gain", "bond shift", "roll"),
    *("chase round", "chase start", "wall aware", "audience shift", "chase trap"),
]
# So does whatever is possible only now.
_INVITES = {
    "chase dodge": "traps",
    "fall act": "hanging",
    "fall notice": "hanging",
    "compose": "rattled",
    "condition remove": "condition",
    "vehicle leave": "aboard",
    "unretire": "retired",
    "wall notice": "addressed",
}


def random_words(rng, s, paths=tuple(WRITES)):
    invited = [path for path, column in _INVITES.items() if getattr(s, column)]
    write = WRITES[rng.choice(_OFTEN + invited * 4 if rng.random() < 0.4 else paths)]
    words, given = write.path.split(), {}
    for name in (*write.args, *write.helps):
        field = describe(write.command)[name]
        wanted = field.required or rng.random() < (0.7 if name in (*write.args, "result") else 0.15)
        if not wanted and name in write.args:
            continue
        if wanted and field.type is bool:
            words.append(write.flag(name))
        elif wanted:
            picked = [_value(rng, s, field, given) for _ in range(field.arity)]
            given[name] = picked[0]
            words += picked if name in write.args else [write.flag(name), *picked]
    words += ["--override", "so be it"] * (rng.random() < 0.15)
    return words + ["--secret"] * (rng.random() < 0.1)


def _value(rng, s, field, given):
    if field.choices:
        return rng.choice(field.choices)
    if isinstance(field.kind, Between):
        low, high = max(field.kind.low, -2), min(field.kind.high, 12 if field.kind.low >= 0 else 2)
        return str(rng.choice([rng.randint(low, high), min(max(low, 1), high)]))
    if field.name == "track":
        return rng.choice(list(values(s)))
    offered = list(offer(field)(s, given))
    if not isinstance(field.kind, Cast | Held):
        offered = _TEXTS.get(field.name, offered)
    return rng.choice(offered or ["pie", "tuba"])


def request_for(line):
    """What a line asks of the ledger."""
    command, rest = locate(split(line) if isinstance(line, str) else line)
    return command.read(rest)
