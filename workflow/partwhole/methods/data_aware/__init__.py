"""Data-aware partitioning (Sipiran, Bustos and Schreck): DESIRE of the whole, and of its salient parts."""

from partwhole.methods.data_aware.matching import DataAware

METHOD = DataAware
