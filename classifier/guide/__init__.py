"""The subject guide: a starter table, with what a petition on each subject says."""
