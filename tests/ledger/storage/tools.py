"""Ways to go behind the ledger's back."""

import json
import multiprocessing
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from inkledger import Campaign
from inkledger.rules.journal import Note
from inkledger.storage import file
from tests.support import WINDOWS, windows_lacks

moves_open_files = windows_lacks("a way to rename or replace a file that is open")
_PROCESSES = multiprocessing.get_context("spawn" if WINDOWS else "forkserver")
if not WINDOWS:
    _PROCESSES.set_forkserver_preload(["pytest", "sqlalchemy.orm", "inkledger_cli.app"])


def on_server(url, statement, values=None):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, values)
        return cursor.fetchall() if cursor.description else []


def sql(gm, statement, *values):
    """Written for a file, and translated for PostgreSQL."""
    if "://" in gm.location:
        statement = statement.replace("stored_", "inkledger_").replace("?", "%s")
        return on_server(gm.location, statement, values)
    with closing(sqlite3.connect(gm.location, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def row(gm, number):
    return sql(gm, "SELECT state FROM stored_events WHERE originator_version = ?", number)[0][0]


def put_row(gm, number, state):
    sql(gm, "UPDATE stored_events SET state = ? WHERE originator_version = ?", state, number)


def rewrite(gm, number, old, new):
    """Alter an entry and seal the chain again from there, as the manual describes it."""
    assert old in row(gm, number)
    previous = row(gm, number - 1)[9:73] if number > 1 else b""
    for at in range(number, sql(gm, "SELECT count(*) FROM stored_events")[0][0] + 1):
        body = row(gm, at)[83:-1]
        body = body.replace(old, new) if at == number else body
        previous = sha256(previous + body).hexdigest().encode()
        put_row(gm, at, b'{"hash":"%s","entry":%s}' % (previous, body))


def lengthen(gm, upto):
    """Entries that each give Pip 1 XP, as far as that number."""
    Path("more.txt").write_text("xp grant Pip 1\n" * (upto - gm.head.number))
    gm("run more.txt")


def verdict(gm, *options):
    reply = gm.attempt(["verify", "--json", *options])
    assert reply.out, reply.err
    found = json.loads(reply.out)
    assert reply.status == (0 if found["ok"] else 1)
    return found


def patiently(gm, line):
    """For a child process. Under emulation, one write can outlast the usual wait for a lock."""
    file.PATIENCE = 300
    return gm.attempt(line)


def folder():
    """Every file here, with its bytes."""
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def start_process(job, *arguments):
    """Call a module's function, or a partial of one, in a new process with this environment."""
    process = _PROCESSES.Process(target=_in_child, args=(dict(os.environ), job, arguments))
    process.start()
    return process


def _in_child(environment, job, arguments):
    os.environ.clear()  # a fork server has that of the test that started it
    os.environ.update(environment)
    job(*arguments)


def _when_all_are_ready(start, job, answer):
    start.wait()
    answer.send(job())


def at_once(*jobs):
    """Run each function in a process of its own, from a common start. Returns their results."""
    start = _PROCESSES.Barrier(len(jobs))
    pipes = [_PROCESSES.Pipe(duplex=False) for _ in jobs]
    children = []
    try:
        for job, (_, answer) in zip(jobs, pipes, strict=True):
            children.append(start_process(_when_all_are_ready, start, job, answer))
            answer.close()
        return [result.recv() for result, _ in pipes]
    finally:
        for child in children:
            child.kill()
            child.join()


def write_notes(location, texts):
    with Campaign.open(location) as campaign:
        for text in texts:
            campaign.execute(Note(text))


def copy_from_outside(source, target):
    """In another process, since closing the file in this one would drop SQLite's locks on it."""
    code = "import shutil, sys; shutil.copyfile(*sys.argv[1:])"
    subprocess.run([sys.executable, "-c", code, source, target], check=True)


def spoil_index(gm, name, old, new):
    """Change bytes in a small index, and in no row."""
    ((size,),) = sql(gm, "PRAGMA page_size")
    start = (sql(gm, "SELECT rootpage FROM sqlite_master WHERE name = ?", name)[0][0] - 1) * size
    data = bytearray(Path(gm.location).read_bytes())
    at = data.rindex(old, start, start + size)
    data[at : at + len(new)] = new
    Path(gm.location).write_bytes(data)
