"""Seeded damage to a file's bytes, for the tests of the readers.

Set MANNEQUIN_FUZZ_ROUNDS to try more files than the few of a normal run.
"""

import os
import random
import re

NUMBER = re.compile(rb"[-+]?\d+\.?\d*(?:[eE][-+]?\d+)?")
WORD = re.compile(rb"[A-Za-z_]{2,}")
AWKWARD = b"0 -1 0.5 1e-320 1e30 1e308 -1e999 nan inf 2147483648 4294967295 1,5 . -".split()
AWKWARD += [b"", b"9" * 20, b"9" * 5000]
MARKS = [bytes([mark]) for mark in b"\0\xff\n\r \"'\\,;#=/()[]{}<>&*$"]


def rounds(default):
    return int(os.environ.get("MANNEQUIN_FUZZ_ROUNDS", default))


def mutants(content, seed, count):
    """`count` copies of `content`, each with one to three changes."""
    rng = random.Random(seed)
    for _ in range(count):
        mutant = content
        for change in rng.choices(CHANGES, k=rng.choice((1, 1, 2, 3))):
            mutant = change(mutant, rng) if mutant else mutant
        yield mutant


def _cut_short(content, rng):
    return content[: rng.randrange(len(content))]


def _flip_a_bit(content, rng):
    at = _place(content, rng)
    return content[:at] + bytes([content[at] ^ 1 << rng.randrange(8)]) + content[at + 1 :]


def _overwrite_a_field(content, rng):
    """With a count that is zero or huge, or a float that is not finite."""
    at = _place(content, rng) // 4 * 4
    field = rng.choice((b"\0\0\0\0", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\0\0\x80\x7f"))
    return content[:at] + field + content[at + 4 :]


def _insert_marks(content, rng):
    at = _place(content, rng)
    return content[:at] + rng.choice(MARKS) * rng.choice((1, 1, 2, 3000)) + content[at:]


def _drop_a_stretch(content, rng):
    at = _place(content, rng)
    return content[:at] + content[at + rng.choice((1, 2, 8, 64)) :]


def _move_a_line(content, rng):
    """Or drop it, or copy it."""
    lines = content.splitlines(keepends=True)
    at = rng.randrange(len(lines))
    line = lines[at] if rng.random() < 0.3 else lines.pop(at)
    if rng.random() < 0.6:
        lines.insert(rng.randint(0, len(lines)), line)
    return b"".join(lines)


def _spoil_a_number(content, rng):
    return _replace(NUMBER, content, AWKWARD, rng)


def _swap_a_number(content, rng):
    return _replace(NUMBER, content, NUMBER.findall(content), rng)


def _swap_a_word(content, rng):
    return _replace(WORD, content, WORD.findall(content), rng)


def _replace(pattern, content, others, rng):
    found = list(pattern.finditer(content))
    if not found:
        return _flip_a_bit(content, rng)
    match = found[_place(found, rng)]
    return content[: match.start()] + rng.choice(others) + content[match.end() :]


def _place(sequence, rng):
    """Half the time near the start, where the headers are."""
    return int(len(sequence) * rng.random() ** rng.choice((1, 4)))


CHANGES = (
    _cut_short,
    _flip_a_bit,
    _overwrite_a_field,
    _insert_marks,
    _drop_a_stretch,
    _move_a_line,
    _spoil_a_number,
    _spoil_a_number,
    _swap_a_number,
    _swap_a_word,
)
