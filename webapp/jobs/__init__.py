"""How work reaches the workers: wake-up messages, leases and heartbeats."""
