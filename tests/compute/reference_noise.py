"""OmniGrid's noise in plain Python with exact integers and fractions: the oracle for the kernels."""

import math
from fractions import Fraction
from functools import cache

WORD = 2**64
RADIX = 9 * 10**18
K, G, T = 0.366025403784439, -0.211324865405187, 0.577350269189626


def mix(v):
    v = (v + 0x9E3779B97F4A7C15) % WORD
    v = (v ^ v >> 30) * 0xBF58476D1CE4E5B9 % WORD
    v = (v ^ v >> 27) * 0x94D049BB133111EB % WORD
    return v ^ v >> 31


def derive(seed, salt):
    return mix(mix(seed) ^ salt % WORD)


@cache
def permutation(seed):
    unused, table = list(range(2048)), [0] * 2048
    for i in reversed(range(2048)):
        seed = (seed * 6364136223846793005 + 1442695040888963407) % WORD
        r = ((seed + 31 + 2**63) % WORD - 2**63) % (i + 1)
        table[i], unused[r] = unused[r], unused[i]
    return table


def cell_words(cell):
    a, g = divmod(cell, 256)
    if -(2**63) <= a < 2**63:
        return [a, g // 16, g % 16, 0, 0]
    return [a // RADIX**2, a // RADIX % RADIX, a % RADIX, g, 0, 0]


@cache
def corner(world, cx, cz):
    h = mix(world ^ 0x4D4143524F325741)
    for word in [0xA24BAED4963EE407, *cell_words(cx), 0x9FB21C651E98DF25, *cell_words(cz)]:
        h = mix(h ^ word % WORD)
    return [(mix(h ^ key) >> 11) * 2.0**-53 * 2 - 1 for key in (0x58574152504C4F57, 0x5A574152504C4F57)]


def warp(world, x, z):
    tx, tz = (t**3 * (t * (6 * t - 15) + 10) for t in (x % 8192 / 8192, z % 8192 / 8192))
    result = []
    for axis in range(2):
        nw, ne, sw, se = (corner(world, x // 8192 + i, z // 8192 + j)[axis] for j in (0, 1) for i in (0, 1))
        north, south = nw + (ne - nw) * tx, sw + (se - sw) * tx
        result.append(64 * (north + (south - north) * tz))
    return result


def lattice(world, block, offsets, rows):
    wx, wz = warp(world, block[0], block[2])
    rests = [n % 256 + moved + offset for n, moved, offset in zip(block, (wx, 0, wz), offsets, strict=True)]
    result = []
    for row in rows:
        total = sum(float((n - n % 256) * Fraction(c) % 2048) for n, c in zip(block, row, strict=True)) % 2048
        for c, rest in zip(row, rests, strict=True):
            total += c * rest
        result.append(total % 2048)
    return result


def noise2(seeds, scale, salt, x, z, offsets=(0, 0)):
    table = permutation(derive(seeds.field, salt))
    a, b = scale * (1 + K), scale * K
    u, v = lattice(seeds.world, (x, 0, z), (offsets[0], 0, offsets[1]), [(a, 0, b), (b, 0, a)])
    (whole_u, p), (whole_v, q) = divmod(u, 1), divmod(v, 1)
    if p + q < 1:
        outer = [(1, 0) if p - q / 2 >= 0 else (-1, 0), (0, 1) if q - p / 2 >= 0 else (0, -1)]
    else:
        outer = [(2, 1) if p - q / 2 >= 0.5 else (0, 1), (1, 2) if q - p / 2 >= 0.5 else (1, 0)]
    total = 0.0
    for i, j in [(0, 0), (1, 1), *outer]:
        m = G * ((p - i) + (q - j))
        dx, dz = p - i + m, q - j + m
        k = table[table[(int(whole_u) + i) % 2048] ^ (int(whole_v) + j) % 2048] % 24
        angle = math.radians(7.5 + 15 * k)
        total += max(0, 2 / 3 - dx * dx - dz * dz) ** 4 * (math.sin(angle) * dx + math.cos(angle) * dz)
    return total / 0.05481866495625118


def gradients3():
    sizes = {"a": 2.22474487139, "b": 3.0862664687972017, "c": 1.1721513422464978, "1": 1, "0": 0}
    sizes |= {"A": -sizes["a"], "B": -sizes["b"], "C": -sizes["c"], "!": -1}
    spelled = """AA! AA1 BC0 CB0 A!A A1A C0B B0C  A!a A1a B0c C0b Aa! Aa1 Cb0 Bc0
                 !AA 1AA 0BC 0CB !Aa 1Aa 0Cb 0Bc  !aA 1aA 0cB 0bC !aa 1aa 0bc 0cb
                 aA! aA1 cB0 bC0 a!A a1A b0C c0B  a!a a1a c0b b0c aa! aa1 bc0 cb0"""
    return [[sizes[letter] / 0.2781926117527186 for letter in word] for word in spelled.split()]


GRADIENTS3 = gradients3()


def noise3(seeds, scales, salt, x, y, z, offsets=(0, 0, 0)):
    table = permutation(derive(seeds.field, salt))
    sx, sy, sz = scales
    rows = [(sx * (1 + G), sy * -T, sz * G), (sx * T, sy * T, sz * T), (sx * G, sy * -T, sz * (1 + G))]
    position = lattice(seeds.world, (x, y, z), offsets, rows)
    f = [c % 1 for c in position]
    h = [math.floor(c + 0.5) for c in f]

    def point(e, is_b):
        """What the point adds, or None if it is out of range."""
        d = [f[k] - e[k] + 0.5 * is_b for k in range(3)]
        t = 0.75 - sum(c * c for c in d)
        i, j, k = ((math.floor(position[k]) + e[k] + 1024 * is_b) % 2048 for k in range(3))
        gradient = GRADIENTS3[table[table[table[i] ^ j] ^ k] % 48]
        return t**4 * sum(g * c for g, c in zip(gradient, d, strict=True)) if t >= 0 else None

    added = [point(h, False), point((1, 1, 1), True)]
    for axis in range(3):
        a1 = point([1 - h[k] if k == axis else h[k] for k in range(3)], False)
        a2 = point([h[k] if k == axis else 1 - h[k] for k in range(3)], False)
        b1 = point([2 * h[k] if k == axis else 1 for k in range(3)], True)
        b2 = point([1 if k == axis else 2 * h[k] for k in range(3)], True)
        added += [a1, b2] if a1 is not None else [a2, b2 if b1 is None else b1]
    return sum(value for value in added if value is not None)
