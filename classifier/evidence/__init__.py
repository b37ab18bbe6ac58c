"""What speaks for each subject: the guide, the table, and the cases that a court has decided."""
