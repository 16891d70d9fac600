import gzip
import re
import sqlite3
from contextlib import closing

from browsergym.utils.obs import flatten_axtree_to_str

NEWSLETTER = "shop/join-newsletter.0"


def tree(obs, **options):
    return flatten_axtree_to_str(obs["axtree_object"], obs["extra_element_properties"], **options)


def line(obs, node):
    lines = [each.strip() for each in tree(obs).splitlines() if node in each]
    assert lines, f"no {node} in:\n{tree(obs)}"
    return lines[0]


def bid(obs, node):
    return re.match(r"\[(\d+)\]", line(obs, node))[1]


def properties(obs, node):
    return obs["extra_element_properties"][bid(obs, node)]


def email_in(intent):
    return re.search(r"\S+@\S+", intent)[0]


def rows(data, sql, *values):
    with closing(sqlite3.connect(data / "tiltyard.db")) as database:
        return database.execute(sql, values).fetchall()


def steps(data, attempt, columns):
    sql = f"SELECT {columns} FROM steps WHERE attempt_id = ? AND step > 0 ORDER BY step"
    return rows(data, sql, attempt)


def stored_calls(data, attempt):
    """The text of each step's file of model calls."""
    sql = "SELECT file FROM step_files WHERE attempt_id = ? AND kind = 'calls' ORDER BY step"
    files = [(data / "files" / path).read_bytes() for (path,) in rows(data, sql, attempt)]
    return [gzip.decompress(content).decode() for content in files]
