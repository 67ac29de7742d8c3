"""The signature quadratic form distance, between clusters of each shape's own local descriptors."""

from partwhole.methods.sqfd.distance import Sqfd

METHOD = Sqfd
