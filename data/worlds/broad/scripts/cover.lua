-- What grows where, and how high.

local FOREST_FROM, FOREST_SPAN = 0.44, 0.20 -- rainfall
local TAIGA_BELOW, TAIGA_SPAN = 0.40, 0.16 -- temperature
local TREE_LINE, SNOW_LINE = 74, 128 -- y, in a mild climate
local LINE_PER_WARMTH = 110 -- how much higher both are in the hottest climate than in the coldest

local function unit_noise(scale, salt) return 0.5 + 0.5 * noise2(scale, salt) end
local function saturate(v) return math.max(0, math.min(1, v)) end

-- Climate is smooth. Adding this gives its borders bays, clearings and outlying groves.
local function patchiness(salt)
  return 0.09 * noise2(0.0021, salt) + 0.05 * noise2(0.0053, salt + 1) + 0.02 * noise2(0.013, salt + 2)
end

local function woodland()
  return saturate((unit_noise(0.00066, 611) + patchiness(701) - FOREST_FROM) / FOREST_SPAN)
end

local function coldness()
  return saturate((TAIGA_BELOW - unit_noise(0.00058, 612) + 0.7 * patchiness(711)) / TAIGA_SPAN)
end

function forest_mask(seed)
  local wooded = woodland()
  local mild = 1 - coldness()
  return wooded * mild
end

function taiga_mask(seed)
  local wooded = saturate((unit_noise(0.00066, 611) + patchiness(701) - 0.26) / FOREST_SPAN)
  local cold = coldness()
  return wooded * cold
end

-- Dry grass, which rings the deserts.
function steppe_mask(seed)
  local warm = saturate((unit_noise(0.00058, 612) + 0.6 * patchiness(711) - 0.30) / 0.25)
  local dry = saturate((0.64 - unit_noise(0.00066, 611) - 0.6 * patchiness(701)) / 0.25)
  return warm * dry
end

function tree_line(seed)
  return TREE_LINE + LINE_PER_WARMTH * (0.6 * (unit_noise(0.00058, 612) - 0.5) + patchiness(701))
end

function snow_line(seed)
  return SNOW_LINE + LINE_PER_WARMTH * (unit_noise(0.00058, 612) - 0.5)
end
