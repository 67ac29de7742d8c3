"""Bag of features: count a shape's local descriptors against a vocabulary."""

from partwhole.methods.bof.vocabulary import BagOfFeatures

METHOD = BagOfFeatures
