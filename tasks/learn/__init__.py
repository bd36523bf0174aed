"""Learning from examples and sign-offs: compiled prompts, and changes to the playbooks."""
