"""The loops of SNE and t-SNE."""
