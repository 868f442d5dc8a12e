"""What a person looks like: a dressed body that lies inside the collision capsules."""

from mannequin.figure.assembly import Figure, figure_of

__all__ = ["Figure", "figure_of"]
