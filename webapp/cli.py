"""The `triagem` command: Django's management commands, with a help page of our own."""

import os
import sys
from importlib.metadata import version

USAGE = """\
usage: triagem COMMAND [options]

  serve       start the web server, the workers and the scheduler
  worker      start one worker, for a deployment on several machines
  scheduler   start the scheduler, for such a deployment
  user        add a person, or give one a password link or an API token
  subjects    import or download the CNJ's subject table
  import      import petitions, or a court's decided cases
  batch       follow, cancel, retry or withdraw an import
  export      export the decisions
  train       train a model on the decisions, and use it if it passes the gate
  models      list, use, export or import the trained models
  read        print the text of petition files
  classify    rank the subjects of petition files, storing nothing

`triagem COMMAND --help` gives a command's options. The data folder is $TRIAGEM_HOME.
"""


def main() -> None:
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        sys.stdout.write(USAGE)
    elif sys.argv[1:] == ["--version"]:
        print(version("triagem"))
    else:
        os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
        os.umask(0o077)
        from django.core.management import execute_from_command_line

        execute_from_command_line(["triagem", *sys.argv[1:]])
