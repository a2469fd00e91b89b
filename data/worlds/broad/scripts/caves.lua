-- Caverns. Rock is carved away where this exceeds the cut-off of the pass "caves".

local WIDTH_SCALE, HEIGHT_SCALE = 0.011, 0.024 -- wider than they are tall
local ROUGHNESS = 0.2

function sample(seed)
  local chambers = noise3(WIDTH_SCALE, HEIGHT_SCALE, WIDTH_SCALE, 801)
  local walls = ROUGHNESS * noise3(0.04, 0.05, 0.04, 802)
  return chambers + walls
end
