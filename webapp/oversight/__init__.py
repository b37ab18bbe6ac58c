"""The dashboard, and the queue of probably wrong labels."""
