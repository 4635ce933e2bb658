import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import chisquare

from pangaia_sim.core import chance
from pangaia_sim.core.batch import deals_of
from pangaia_sim.core.compiled import bits
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import array_at
from pangaia_sim.core.records import Array, Record, field

pytestmark = pytest.mark.rules


@entry
def inspect_set(word: int, out_at: int) -> int:
    out = array_at(np.int64, out_at, 68)
    out[0], out[1], out[2] = bits.lowest(word), bits.highest(word), bits.but_lowest(word)
    for n in range(bits.count(word)):
        out[4 + n] = bits.nth(word, n)
    return bits.count(word)


@entry
def list_pairs(word: int, out_at: int) -> int:
    out, n = array_at(np.int64, out_at, 64 * 64), 0
    for first in bits.each(word):
        for second in bits.each(word):
            if second == first:
                break
            out[n] = 64 * first + second
            n += 1
    return n


@entry
def draw(seed: int, n: int, weights: int, out_at: int) -> int:
    out = array_at(np.int64, out_at, 3 * n + 2)
    streams = out[3 * n :]
    chance.rekey(streams, seed)
    for i in range(n):
        out[3 * i], out[3 * i + 1] = chance.below(streams, 0, 6), chance.below(streams, 1, 6)
        out[3 * i + 2] = chance.weighted(streams, 1, array_at(np.int8, weights, 4))
    return 0


@pytest.mark.parametrize("members", [[], [0], [63], [0, 63], [3, 17, 40, 62], list(range(64))])
def test_sets_of_bits_in_kernels_match_lists(members):
    out = np.zeros(68, np.int64)
    size = inspect_set(bits.bitset(members), out)
    assert out[4 : 4 + size].tolist() == members == bits.members(bits.bitset(members))
    assert out[:2].tolist() == [min(members, default=64), max(members, default=-1)]
    assert bits.members(int(out[2])) == members[1:]
    pairs = np.zeros(64 * 64, np.int64)
    listed = pairs[: list_pairs(bits.bitset(members), pairs)].tolist()
    assert listed == [64 * a + b for a in members for b in members if b < a]


class Shelf(Record):
    sets: Array = field(np.int64, 8)
    numbers: Array = field(np.int8, 48)


@entry
def look(shelf: Shelf, members: int, least: int) -> int:
    return bits.meeting(shelf.sets, 8, members) << 48 | bits.at_least(shelf.numbers, least)


def test_sets_that_meet_another_and_numbers_that_are_large_enough_are_found():
    rng = np.random.default_rng(0)
    for least in range(-4, 5):
        *sets, members = (bits.bitset(rng.integers(64, size=7).tolist()) for _ in range(9))
        numbers = rng.integers(-3, 4, 48)
        found = look(Shelf(sets=tuple(sets), numbers=tuple(numbers)), members, least)
        meeting = [48 + n for n, one in enumerate(sets) if one & members]
        assert bits.members(found) == [*np.flatnonzero(numbers >= least), *meeting]


@entry
def spell_rows(members: int, out: int) -> int:
    bits.spell(out, members, 3)
    bits.spell(out + 64, members, 10)
    bits.spell(out + 128, members, 15)
    bits.spell(out + 192, members, 52)
    bits.spell(out + 256, members, 64)
    return 0


@pytest.mark.parametrize("members", [-1, 0x5A3C_96E1_0F78_B4D2, ~0x5A3C_96E1_0F78_B4D2])
def test_sets_are_spelt_in_just_their_own_bytes(members):
    out = np.full((5, 64), 9, np.uint8)
    spell_rows(members, out)
    flags = [members >> n & 1 for n in range(64)]
    assert out.tolist() == [flags[:n] + [9] * (64 - n) for n in (3, 10, 15, 52, 64)]


@pytest.mark.ci
@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are its instructions")
@pytest.mark.parametrize("features", ["", "+avx2,+bmi2"])
def test_an_older_processor_finds_the_same(features):
    env = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
    subprocess.run([sys.executable, "-m", "pytest", __file__, "-k", "sets"], env=env, check=True)


def test_streams_are_uniform_independent_and_follow_weights():
    n = 60_000
    out = np.zeros(3 * n + 2, np.int64)
    draw(1, n, np.array([1, 0, 2, 5], np.int8), out)
    first, second, weighted = out[: 3 * n].reshape(n, 3).T
    assert chisquare(np.bincount(6 * first + second)).pvalue > 1e-3
    assert chisquare(np.bincount(6 * first[1:] + first[:-1])).pvalue > 1e-3
    counts = np.bincount(weighted)
    assert counts[1] == 0
    assert chisquare(counts[[0, 2, 3]], np.array([1, 2, 5]) * n / 8).pvalue > 1e-3


def test_deals_fit_a_spreadsheet_and_neighbouring_seeds_share_none():
    deals = np.concatenate([deals_of(seed, 0, 20_000) for seed in range(4)])
    assert len(set(deals.tolist())) == len(deals)
    assert deals.min() >= 0
    assert deals.max() < 10**15
    assert deals_of(2, 100, 5).tolist() == deals[40_100:40_105].tolist()
