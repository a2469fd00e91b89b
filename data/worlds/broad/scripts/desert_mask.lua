-- Desert is hot, dry and not mountain. Sand is placed where this exceeds 0.10.
--
-- The responses start in mild climates, and a power below 1 lifts their product, so that a place
-- which is fairly hot and fairly dry is desert already. This file needs no other.

local HOT_FROM, HOT_SPAN = 0.46, 0.33
local DRY_BELOW, DRY_SPAN = 0.54, 0.33
local SOFTNESS = 0.65 -- 1 is the plain product; lower gives broader deserts
local MOUNTAIN_FROM, MOUNTAIN_SPAN = 0.58, 0.18
local FRAYING = 0.025 -- how far the edge strays from the climate's smooth contour

local function unit_noise(scale, salt) return 0.5 + 0.5 * noise2(scale, salt) end
local function saturate(v) return math.max(0, math.min(1, v)) end

function sample(seed)
  local temperature = unit_noise(0.00058, 612)
  local rainfall = unit_noise(0.00066, 611)
  local relief = 0.58 * unit_noise(0.00034, 111) + 0.42 * unit_noise(0.00047, 112)
  local fray = FRAYING * (noise2(0.0034, 605) + 0.5 * noise2(0.009, 606))

  local hot = saturate((temperature + fray - HOT_FROM) / HOT_SPAN)
  local dry = saturate((DRY_BELOW - rainfall + fray) / DRY_SPAN)
  local aridity = (hot * dry) ^ SOFTNESS
  local nonmountain = 1 - saturate((relief - MOUNTAIN_FROM) / MOUNTAIN_SPAN)
  local variation = 0.75 + 0.25 * unit_noise(0.00105, 604)
  return aridity * nonmountain * variation
end
