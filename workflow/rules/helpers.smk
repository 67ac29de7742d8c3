# The words that the rules use.

import re

from partwhole.pipeline import session


def one_of(names):
    """A wildcard's pattern. A name may be blank."""
    return f"(?:{'|'.join(map(re.escape, names))})"


def settings(wildcards):
    """The job's experiment: the main settings, or a variant."""
    return files(wildcards).experiment


def files(wildcards):
    """Where that experiment's files are. It shares with the others all that it can."""
    return STUDY.files[wildcards.variant]


def execute(params, log, *named_files, **more):
    """Call the step that `params` names. The files become its keyword arguments."""
    arguments = {name: value for each in (*named_files, more) for name, value in each.items()}
    session.execute(params[0], arguments, log[0])


def outside_file(wildcards):
    file = settings(wildcards).outside_file(wildcards.protocol, wildcards.method)
    if file is None:
        raise WorkflowError(
            f"partwhole: config: outside.{wildcards.method} has no matrix for {wildcards.protocol}"
        )
    return file
