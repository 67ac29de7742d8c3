# The study, the wildcards that it allows, and what happens around a run.

import re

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
    variant="(?:%s)" % "|".join(map(re.escape, STUDY.files)),
    model=r"\w+-[0-9a-f]+",
    protocol="|".join(PROTOCOLS),
    scanner="|".join(PROTOCOLS),
    collection="|".join(STUDY.main.collections),
    describer=r"[^/]+",
    method="(?:%s)(?:%s)?" % ("|".join(STUDY.matrix_names()), re.escape(SUFFIX)),
    source="|".join(STUDY.matrix_names()),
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
