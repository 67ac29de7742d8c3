"""viewfit: compare a scan with simulated scans of every model, so that a part meets parts."""

from partwhole.methods.viewfit.search import ViewFit

METHOD = ViewFit
