"""OmniGrid packs: folders of JSON and Lua, lowered into expression graphs."""
