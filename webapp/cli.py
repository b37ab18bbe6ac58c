"""The `triagem` command: Django's management commands, with a help page of our own."""

import os
import sys
from importlib.metadata import version

USAGE = """\
usage: triagem COMMAND [options]

  serve       start the web server, the workers and the scheduler
  worker      start one worker, for a deployment on several machines
  scheduler   start the scheduler, for such a deployment
  status      show the workers, the queues and what needs attention
  user        add a person, or manage one's password link, API token or single sign-on
  subjects    import or download the CNJ's subject table
  import      import petitions, or a court's decided cases
  batch       follow, cancel, retry or withdraw an import
  export      export the decisions
  train       train a model on the decisions, and use it if it passes the gate
  models      list, use, reproduce, discard, export or import the trained models
  evaluate    measure a model on the court's own decided cases
  compare     measure the textbook baselines beside Triagem's engines
  suspects    look for decided cases whose subject is probably wrong
  read        print the text of petition files
  classify    rank the subjects of petition files, storing nothing
  erase       erase petitions, by number or by case number
  backup      write a backup of the database and the files, while they are in use
  restore     load a backup into a new installation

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
