"""The parts of the picture: pieces, the map, boards and cards."""
