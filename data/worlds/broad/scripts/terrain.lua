-- The shape of the land. The sea's surface is y = 0, and rivers and lakes are ground cut below it.

local COAST = 0.34 -- raise it for more sea
local SEA_DEPTH = 40
local PLAIN_HEIGHT, HILL_HEIGHT, PEAK_HEIGHT, DUNE_HEIGHT = 16, 30, 210, 5
local RIVER_WIDTH, VALLEY_WIDTH, RIVER_DEPTH = 20, 260, 4 -- widths are from the middle, in blocks

local function unit_noise(scale, salt) return 0.5 + 0.5 * noise2(scale, salt) end
local function saturate(v) return math.max(0, math.min(1, v)) end

-- Eases from 0 at `from` to 1 at `to`.
local function ramp(v, from, to)
  local t = saturate((v - from) / (to - from))
  return t * t * (3 - 2 * t)
end

-- Each octave is finer and fainter than the last.
local function fractal(scale, salt, octaves)
  local sum, strength = 0, 1
  for octave = 0, octaves - 1 do
    sum = sum + strength * noise2(scale, salt + octave)
    scale, strength = scale * 2.1, strength * 0.47
  end
  return sum
end

-- Sharp crests along the noise's zero line. Finer octaves grow only on the high parts of coarser ones.
local function ridges(scale, salt, octaves)
  local sum, strength = 0, 0.6
  for octave = 0, octaves - 1 do
    local crest = (1 - math.abs(noise2(scale, salt + octave))) ^ 2
    sum = sum + strength * crest
    scale, strength = scale * 2.1, strength * (0.25 + 0.3 * crest)
  end
  return sum
end

local function relief_signal()
  return 0.58 * unit_noise(0.00034, 111) + 0.42 * unit_noise(0.00047, 112)
end

local function arid_signal()
  return ramp(unit_noise(0.00058, 612), 0.45, 0.75) * ramp(unit_noise(0.00066, 611), 0.55, 0.25)
end

-- Positive on land. Oceans are a far slower noise, and the sea keeps away from deserts and peaks.
local function land_signal()
  local shore = 0.7 * unit_noise(0.00034, 111) + 0.3 * relief_signal() + 0.075 * fractal(0.0011, 120, 5)
  return shore + 0.2 * noise2(0.00005, 119) + 0.4 * arid_signal() - COAST
end

-- Roughly the distance in blocks to the nearest river: a zero line of noise, bent into meanders.
local function river_distance()
  local bend_x = 150 * noise2(0.0013, 131) + 45 * noise2(0.0042, 133)
  local bend_z = 150 * noise2(0.0013, 132) + 45 * noise2(0.0042, 134)
  return 1400 * math.abs(noise2(0.00031, 130, bend_x, bend_z))
end

function surface_height(seed)
  local land = land_signal()
  local inland = ramp(land, 0, 0.25)
  local highland = ramp(relief_signal(), 0.52, 0.86)

  local coast = PLAIN_HEIGHT * land / (math.abs(land) + 0.12) - SEA_DEPTH * ramp(land, 0, -0.4)
  local hills = HILL_HEIGHT * inland * (0.5 + 0.35 * fractal(0.0014, 140, 4))
  local peaks = PEAK_HEIGHT * inland * highland * (0.2 + 0.8 * ridges(0.0011, 150, 5))
  local dunes = DUNE_HEIGHT * arid_signal() * (1 - highland) * math.sin(30 * noise2(0.0007, 160) + 2 * noise2(0.005, 161))
  local ground = coast + hills + peaks + dunes

  local river = river_distance() + 200 * highland ^ 2
  local valley = 1 - (1 - saturate((river - RIVER_WIDTH) / VALLEY_WIDTH)) ^ 2
  local bed = -RIVER_DEPTH + (RIVER_DEPTH + 3) * ramp(river, 0, 1.6 * RIVER_WIDTH)
  return math.min(ground, bed + (ground - bed) * valley)
end

function ocean_mask(seed)
  return ramp(land_signal(), 0.02, -0.02)
end

function sea_level(seed)
  return -1
end
