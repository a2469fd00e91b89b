"""OmniGrid (CloneCraft) packs as worlds."""
