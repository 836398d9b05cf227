"""Splatwing from Python: a thin layer over libsplatwing."""

from splatwing._library import Error
from splatwing.corpus import CONTROL_RATE, Corpus, Flight, Trajectory
from splatwing.renderer import Renderer, Splats

__all__ = ["CONTROL_RATE", "Corpus", "Error", "Flight", "Renderer", "Splats", "Trajectory"]
