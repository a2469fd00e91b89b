"""Writes random Lua programs. They use only exactly rounded arithmetic, so every branch must agree."""

import random

PRELUDE = """
local STEPS = {0.5, -2, 3, 8.25, 13}
local ROWS = {{k = 1, f = math.abs}, {k = 2.5, f = math.floor}, {k = -3, f = function(v) return v, 2 end}}
local NAMES = {low = 1, high = 2.5, [true] = 4, [1.5] = 7}
local Point = {}
Point.__index = Point
Point.__add = function(p, q) return setmetatable({x = p.x + q.x}, Point) end
function Point:scaled(by) return self.x * (by or 2) end
local function point(x) return setmetatable({x = x}, Point) end
local function clamp(v, low, high)
  if v < low then return low elseif v > high then return high end
  return v
end
local function some(v, w) if v > w then return v, w, 1 elseif v < -w then return w end return w, v end
local function total(...) local s = select('#', ...) for _, v in ipairs({...}) do s = s + v end return s end
local function halvings(v, n)
  if n == 0 or not (v > 0.2) then return 0 end
  return 1 + halvings(v / 2, n - 1)
end
local function mark(v)
  if v ~= v then return 0.125 end
  local subtype = math.type(v) == 'integer' and 0.25 or 0
  if v == 0 then return 1 / v < 0 and 0.0625 or subtype end
  return subtype + (math.abs(v) < math.huge and v % 1021 or 3)
end
"""

NUMBER = (
    *["({n} + {n})", "({n} - {n})", "({n} * {n})", "({n} / {n})", "(- {n})", "({n} ^ 2)"] * 2,
    "({n} // {n})",
    "({n} % {n})",
    "math.fmod({n}, {n})",
    "math.max({n}, {n})",
    "math.min({n}, {n}, {n})",
    "math.abs({n})",
    "math.sqrt({n})",
    "math.ceil({n})",
    "(math.modf({n}))",
    "select(2, math.modf({n}))",
    "(math.tointeger({n}) or 0.5)",
    *["{i}", "({t} and {n} or {n})"] * 3,
    "clamp({n}, {n}, {n})",
    "clamp({n}, -1, 0.5)",
    "(some({n}, {n}))",
    "total({n}, some({n}, {n}))",
    "math.max(some({n}, {n}))",
    "halvings({n}, 4)",
    "(STEPS[{i}] or {n})",
    "(STEPS[{i} % 6] * 1)",
    "(list[{n}] or 9)",
    "(record[{s}] or {n})",
    "ROWS[{i} % 3 + 1].k",
    "(ROWS[{i} % 3 + 1].f({n}))",
    "(NAMES[{s}] or NAMES[{t}] or 0)",
    "(point({n}) + point({n})):scaled({t} and 3 or nil)",
    "(select({i} % 2 + 1, {n}, {n}))",
    "(tonumber({s}) or {n})",
    "({t} and '0x10' or ' 2.5 ') * {n}",
    "(noise2({t} and 0.01 or 0.02, {i} & 3) // 0.125)",
    "bump({n})",
)
INTEGER = (
    *["math.floor({v} * 7)", "math.floor(a * 5)", "math.ceil(b * 3)"] * 2,
    "math.floor(c * 1e17)",
    *[f"({{i}} {symbol} {{i}})" for symbol in ("+", "-", "*", "*", "//", "%", "&", "|", "~", "<<", ">>")],
    "(~{i})",
    "(- {i})",
    "math.abs({i})",
    "math.max({i}, {i})",
    "clamp({i}, -2, 3)",
    "({t} and {i} or {i})",
    "#list",
    "#{s}",
)
TRUTH = (
    *[f"({{n}} {symbol} {{n}})" for symbol in ("<", "<=", ">", ">=", "==", "~=")],
    *["(a < b)", "(c > 0.1)", "(b > -0.3)", "({v} > 0)", "({i} < {n})", "({i} == {i})", "flag"],
    *["({t} and {t})", "({t} or {t})", "(not {t})", "({t} == {t})", "({s} == {s})", "({s} < {s})"],
    "math.ult({i}, {i})",
    "(math.type({n}) == 'float')",
)
STRING = ("({t} and {s} or {s})", "({s} .. {s})", "('1' .. ({i} & 1))", "({s}):upper()", "type({t} and {n})")
LEAVES = {
    "n": (
        "a",
        "b",
        "c",
        *["{v}"] * 6,
        "0",
        "1",
        "2",
        "(-3)",
        "0.0",
        "0.5",
        "(-1.25)",
        "3.0",
        "0x1p63",
        "1e308",
    ),
    "i": ("math.floor(a * 5)", "math.ceil(c * 4)", "0", "1", "(-1)", "3", "62", "seed", "math.mininteger"),
    "t": ("(a > 0)", "(b < 0.2)", "(c < a)", "({v} < b)", "true", "false", "nil", "flag"),
    "s": ("('low')", "('high')", "('7')"),
}
SIMPLE = (
    *["{w} = {n}"] * 5,
    "{w}, {w} = {n}, {n}",
    "x, y = some({n}, {n}) y = y or 1",
    "local x = {n}",
    "flag = {t}",
    "list[#list + 1] = {n}",
    "table.insert(list, {n})",
    "table.insert(list, {i} % 2 + 1, {n})",
    "{w} = table.remove(list) or 0",
    "{w} = table.remove(list, 1) or 0",
    "record[{t} and 'low' or 'high'] = {t} and {n} or nil",
    "record = {t} and record or {{low = {n}}}",
    "record, spare = spare, record",
    "scratch = {n} {w} = scratch + 1",
    "bump = function(v) z = z + 1 return v + x end",
    "if {t} then return mark({n}) end",
    "if {t} and {t} and c > 0.3 then error('no ' .. a) end",
    "if x > 0.5 then y = {n} // x elseif z <= 2 and z > -1 then x = math.abs(z - 2) * {n} end",
    "assert({t} or b < 0.5)",
)
COMPOUND = (
    *["if {t} then {B} end", "if {t} then {B} else {B} end"] * 2,
    "if {t} then {B} elseif {t} then {B} else {B} return mark({n}) end",
    "do {B} end",
    "for i = 1, 2 do x = x + i {L} end",
    "for i = {i} % 3, {i} % 4 do {L} y = y - i end",
    "for i = 1.5, clamp(a * 2, 0, 1), -0.5 do z = z + i {L} end",
    "for _, v in ipairs({{table.unpack(list, 1, 2)}}) do {L} x = x + v end",
    "for k in pairs(record) do y = math.max(mark(y), #k) z = 1 break end y = 2",
    "do local n = 0 while n < 3 and {t} do n = n + 1 {L} end z = z + n end",
    "do local n = 0 repeat n = n + 1 local stop = {t} do {L} end until stop or n > 2 end",
    "for i = 1, 2 do if {t} then goto {l} end do {L} end ::{l}:: end",
    "do local n = 0 ::{l}:: n = n + 1 do {B} end if n < 3 and {t} then goto {l} end end",
    "do for i = 1, 2 do {L} if {t} then goto {l} end end y = y + 1 ::{l}:: end",
    "do local ok, v = pcall(function() {B} return {n} end) x = ok and v or -7 end",
    "{w} = (function(...) {B} return (...) end)({n})",
)


class _Writer(dict):
    """Fills each placeholder of one template with a fresh piece of program."""

    def __init__(self, rng, depth):
        self.rng, self.depth = rng, depth
        self["l"] = f"label{rng.randrange(10**9)}"

    def __missing__(self, kind):
        rng = self.rng
        if kind in "vw":
            return rng.choice("xyz")
        if kind in "BL":
            return self.block(in_loop=kind == "L")
        templates = {"n": NUMBER, "i": INTEGER, "t": TRUTH, "s": STRING}[kind]
        return self.fill(LEAVES[kind] if self.depth <= 0 or rng.random() < 0.3 else templates)

    def fill(self, templates):
        return self.rng.choice(templates).format_map(_Writer(self.rng, self.depth - 1))

    def block(self, *, in_loop=False):
        lines = []
        for _ in range(self.rng.randint(1, 3)):
            lines.append(self.fill(COMPOUND if self.depth > 1 and self.rng.random() < 0.45 else SIMPLE))
            if in_loop and self.rng.random() < 0.4:
                lines.append(self.fill(["if {t} then break end", "if {t} then {w} = {n} break end"]))
        return ";\n".join(lines) + ";"


def program(seed):
    writer = _Writer(random.Random(seed), 3)
    return f"""{PRELUDE}
function sample(seed)
local a, b, c = noise2(0.01, 1), noise2(0.02, 2), noise2(0.03, 3)
local x, y, z, flag = a * 4, math.max(b, 0), math.floor(c * 6), a > c
local list, record, spare, bump = {{1, b}}, {{low = 2}}, {{}}, math.abs
{writer.block()}
{writer.block()}
return mark(x) + 3 * mark(y) + 7 * mark(z) + #list + mark(list[#list] or 0) + mark(record.low or -1)
end"""
