"""The loops of MDS."""
