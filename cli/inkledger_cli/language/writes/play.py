"""The moves of every scene: tokens, rolls, harm and Bonds."""

from inkledger.rules import bonds, harm, rolls, tokens
from inkledger_cli.language.topics import GROWTH, PHYSICS, PLAY
from inkledger_cli.language.writing import Write

CHECK = {
    "result": 'What the table rolled, such as "2 success, 1 bane". Without it the ledger rolls.',
    "pool": "The dice before modifiers, in letters or words.",
    "auto": "Automatic Successes.",
}
NET = "The damage is net of Resistance already."
_BOTH = "In both directions, as one entry."
_BOTH_WAYS = {
    "said": dict.fromkeys(("both ways", "each way", "and back"), "both"),
    "ordinary": "both",
}
ROLLING = {
    "bare": "difficulty characteristic",
    "said": {f"{die} {noun}": die for die in ("boon", "bane") for noun in ("die", "dice")},
}
DICE_DUE = {
    "in_shtick": "The Action is in Shtick: one Boon Die.",
    "against_shtick": "The Action is against Shtick: a Trial Die becomes a Crisis Die.",
    "difficulty": "A name such as hard, or a number of Trial dice.",
    "characteristic": "With --difficulty, build the pool with this. The skill remembers it.",
    "serves": "It serves or protects them: a Boon Die if the Bond is positive.",
    "opposes": "It opposes or embarrasses them: a Boon Die if the Bond is negative.",
    "boon": "More Boon Dice.",
    "bane": "More Bane Dice.",
    "upgrade": "Spend a Gag Token to upgrade a die.",
    "chaos_upgrade": "Spend a Chaos Point to upgrade a die the GM's way.",
}

_GAG = PLAY.group("The players' pool.", "spend")
_CHAOS = PLAY.group("The GM's pool.", "spend")
_STRAIN = PLAY.group("Strain.", "gain")
_BOND = GROWTH.group("Bonds, each from one character to another.", "shift")

# fmt: off
WRITES = [
    Write(_GAG, "gag spend", tokens.SpendGagToken, "toon", "Spend a Gag Token. It flips to Chaos.",
        'Pip --note "swaps the blueprints"').also("gag -").spoken(units="token"),
    Write(_GAG, "gag grant", tokens.GrantGagTokens, "count", "Add Gag Tokens, with no flip.", "2",
    ).also("gag +", "gag add", "gag gain").spoken(units="token"),
    Write(_CHAOS, "chaos spend", tokens.SpendChaos, "", "Spend a Chaos Point. It flips to Gag.",
        '--note "the floor was just waxed"').also("chaos", "chaos -").spoken(units="point"),
    Write(_CHAOS, "chaos generate", tokens.GenerateChaos, "count", "Add Chaos, with no flip.", "2",
    ).also("chaos +", "chaos add", "chaos gain").spoken(units="point"),
    Write(PHYSICS, "cartoon-logic", tokens.InvokeCartoonLogic, "text",
        "Invoke Cartoon Logic, for one Chaos Point.", '"A safe falls upward"',
        minor="It is a small thing, and free.").also("chaos cartoon logic"),
    Write(PLAY, "roll", rolls.Roll, "who skill", "Record a check, or have the ledger roll it.",
        'Pip Gag-Craft --in-shtick --result "2 success, 1 bane"', **CHECK, **DICE_DUE,
        gag="The same action spends a Gag Token on something else.",
        bit="The check is part of this Bit, which is used.",
        audience="Shift Reaction by this. A rise needs the check to pass.",
        spend_breakthrough="Trade a Breakthrough for +1 Reaction and a tick of Favor.",
        favor="The table awards a tick of Favor. One action earns one at most.",
    ).also("r").spoken(**ROLLING),
    Write(PLAY, "hit", harm.Hit, "who damage", "Deal damage, less Resistance.", "Pip 7", net=NET,
        by="Who dealt it.").also("damage").spoken(ordinary="by"),
    Write(PLAY, "heal", harm.Heal, "toon", "Spend a Gag Token for 3 Elasticity, once a scene.",
        "Pip").also("gag heal"),
    Write(PLAY, "pop-back", harm.PopBack, "toon",
        "Spend a Gag Token to return from Wiped Out next round.", "Dottie").also("gag pop back"),
    Write(PLAY, "perfect-moment", harm.LandPerfectMoment, "target",
        "Spend an attack's Boons on a Perfect Cartoon Moment.",
        'Grimsby --result "success, 5 boons" --crit 3 --by Pip',
        result="The attack's symbols. Default: the roll just made, and whoever made it.",
        crit="The weapon's Crit.", by="The attacker.",
        weapon="Take the Crit from this weapon on the attacker's sheet.",
    ).also("perfect cartoon moment").spoken(said={"with": "weapon"}),
    Write(PLAY, "cover", harm.TakeCover, "who", "Add to Defense for this scene. No option ends it.",
        "Pip --ranged 1", melee="Melee Defense from cover.", ranged="Ranged Defense from cover."),
    Write(_STRAIN, "strain gain", harm.GainStrain, "who amount", "Take Strain.", "Pip 3"),
    Write(_STRAIN, "strain recover", harm.RecoverStrain, "who amount", "Recover Strain.", "Pip 2",
    ).also("strain -"),
    Write(PLAY, "compose", harm.Compose, "who", "End Rattled by an intervention.", "Dottie"),
    Write(_BOND, "bond set", bonds.SetBond, "who other strength",
        "Open a starting Bond, from -1 to +1.", "Mo Pip -1", both=_BOTH).spoken(**_BOTH_WAYS),
    Write(_BOND, "bond shift", bonds.ShiftBond, "who other by", "Shift a Bond by +1 or -1.",
        'Pip Mo +1 --note "shared the last pie"', both=_BOTH).spoken(**_BOTH_WAYS),
    Write(_BOND, "bond assist", bonds.Assist, "who other",
        "Assist through a positive Bond, once a scene for the pair.", "Pip Mo"),
    Write(_BOND, "bond provoke", bonds.Provoke, "who other",
        "Provoke through a negative Bond, once a scene.", "Pip Dottie --result failure",
        **CHECK | {"result": "The target's Hard Readiness check."}),
]
