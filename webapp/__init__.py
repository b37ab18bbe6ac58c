"""The Django project: settings, the `triagem` command and one small app per concept."""
