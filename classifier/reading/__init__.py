"""From any file a court has to the clean text of its petition."""
