"""Commands that measure the product beside its peers."""
