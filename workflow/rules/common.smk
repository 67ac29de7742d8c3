# The study, the wildcards that it allows, and what happens around a run.

from partwhole.pipeline.runner.jobs import job
from partwhole.pipeline.session import Session
from partwhole.recognition.rerank import SUFFIX
from partwhole.scanning.raycast import PROTOCOLS

SESSION = Session(workflow, config)
STUDY = SESSION.study
CONFIG = STUDY.config
MODELS = STUDY.models
PATHS = STUDY.layout


wildcard_constraints:
    variant=one_of(STUDY.files),
    model=r"\w+-[0-9a-f]+",
    protocol=one_of(PROTOCOLS),
    scanner=one_of(PROTOCOLS),
    collection=one_of(STUDY.main.collections),
    describer=r"[^/]+",
    method=one_of(STUDY.matrix_names()) + one_of(["", SUFFIX]),
    source=one_of(STUDY.matrix_names()),
    batch=r"\d+",


onstart:
    SESSION.start()


onsuccess:
    SESSION.succeed()


onerror:
    SESSION.fail()


rule pair_with_records:
    output:
        touch(SESSION.folder.token),
    localrule: True
