"""The append-only trail of who saw, decided, changed or exported what."""
