"""A searchable library of models: building it, updating it and querying it."""
