"""How much a model's file may hold."""

MAX_MODEL_BYTES = 8 * 2**30
MAX_MODEL_FILES = 1000
