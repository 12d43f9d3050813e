"""Every command's place in the tree.

A game command is one `Write` in the module for its subject. Any other is a click function, listed
here as "module:function" so that its module loads only when it is run.
"""

from inkledger_cli.commands import cast, clock, play, subsystems

WRITES = {w.path: w for module in (clock, cast, play, subsystems) for w in module.WRITES}

COMMANDS = {
    "init": "founding:init",
    "dice use": "founding:use_dice",
    "dice template": "founding:dice_template",
    "undo": "corrections:undo",
    "redo": "corrections:redo",
    "amend": "corrections:amend",
    "insert": "corrections:insert",
    "reveal": "corrections:reveal",
    "run": "scripts:run",
    "status": "status:status",
    "get": "status:get",
    "show session": "views:session",
    "show season": "views:season",
    "show studio": "views:studio",
    "show sheet": "views:sheet",
    "pool": "dice:pool",
    "odds": "dice:odds",
    "log": "audit:log",
    "why": "audit:why",
    "diff": "audit:diff",
    "explain": "audit:explain",
    "audit": "books:audit",
    "stats": "books:stats",
    "verify": "safety:verify",
    "backup": "safety:backup",
    "restore": "safety:restore",
    "salvage": "safety:salvage",
    "export jsonl": "safety:export_jsonl",
    "import jsonl": "safety:import_jsonl",
    "export csv": "data:export_csv",
    "export sql": "data:export_sql",
    "query": "data:query",
    "import roster": "data:import_roster",
    "recap session": "recaps:session",
    "recap season": "recaps:season",
    "recap studio": "recaps:studio",
    "recap previously": "recaps:previously",
    "recap folder": "recaps:folder",
    "demo": "demo:demo",
    "toon wizard": "wizard:wizard",
    "shell": "shell:shell",
    "completion": "shell:completion",
    "serve": "serve:serve",
}

PATHS = [*WRITES, *COMMANDS]

_ABOUT = {
    "audience": "Audience Reaction, in a scene that is a performance.",
    "bit": "The Bit Repertoire.",
    "bond": "Bonds, each from one character to another.",
    "chaos": "The GM's pool.",
    "chase": "Chases on the Lead Track.",
    "condition": "The table's own conditions.",
    "counter": "The table's own counters.",
    "dice": "The dice set that the ledger rolls.",
    "disguise": "Disguises, and seeing through them.",
    "export": "The ledger as data. Exports hold secrets.",
    "fall": "Gravity Waits.",
    "favor": "Audience Favor.",
    "gag": "The players' pool.",
    "gear": "Gear, weapons and armor.",
    "import": "Bring in a roster, or a whole ledger.",
    "npc": "NPCs, rivals and minion pools.",
    "recap": "The story so far, for the players.",
    "season": "Seasons and their Finales.",
    "session": "Sessions, each one a short.",
    "show": "The Session, Season and Studio views, and a sheet.",
    "shtick": "A toon's Shtick.",
    "skill": "Skills.",
    "strain": "Strain.",
    "studio": "The Studio frame.",
    "tab": "What repairs have cost.",
    "talent": "Talents.",
    "toon": "The players' toons.",
    "vehicle": "Vehicles.",
    "wall": "The fourth wall.",
    "want": "Wants, of toons and of the ensemble.",
    "xp": "XP.",
}
GROUPS = {p.split()[0]: _ABOUT.get(p.split()[0], "") for p in PATHS if " " in p}

ESSENTIALS = (
    "init",
    "toon add",
    "session start",
    "scene",
    "roll",
    "gag spend",
    "status",
    "undo",
    "session end",
    "recap season",
)

SECTIONS = {
    "Campaign": "demo init join house-rule dice set note studio ruling",
    "Cast": "toon npc rename retire unretire skill talent gear condition counter",
    "Clock": "season session arrive scene mode round phase",
    "Play": "roll pool odds gag chaos hit heal pop-back perfect-moment cover strain compose",
    "Growth": "bond xp want shtick bit",
    "Physics": "hammerspace conjure fall disguise sign scenery cartoon-logic",
    "Audience": "wall audience favor billing",
    "Rides": "vehicle tab chase",
    "Corrections": "undo redo amend insert reveal",
    "Reading": "status show get log why diff explain audit stats recap query",
    "Safety": "verify backup restore salvage export import",
    "Front ends": "shell serve run completion",
}
_PLACED = " ".join(SECTIONS.values()).split()
if _rest := [word for word in dict.fromkeys(p.split()[0] for p in PATHS) if word not in _PLACED]:
    SECTIONS["More"] = " ".join(_rest)
