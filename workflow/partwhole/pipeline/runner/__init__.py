"""Running jobs: long-lived workers, and the fingerprints that decide reruns."""
