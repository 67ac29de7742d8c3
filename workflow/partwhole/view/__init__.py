"""Pictures of shapes, for the report and `--save` alike."""
