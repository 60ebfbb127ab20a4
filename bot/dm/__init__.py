"""The commands that members send by DM, the same on both platforms."""
