"""Brazilian legal text: normalising, citations, petition structure, masking and terms."""
