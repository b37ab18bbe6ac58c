"""The `triagem` command, publishing each message twice and noting each pair in the file `TWICE_TALLY`."""

import os
from copy import deepcopy
from typing import Any

from kombu.transport.virtual import Channel

from webapp.cli import main

publish = Channel.basic_publish


def publish_twice(channel: Channel, message: dict[str, Any], *arguments: Any, **options: Any) -> None:
    for copy in (deepcopy(message), message):
        publish(channel, copy, *arguments, **options)
    os.write(tally, b".")


if __name__ == "__main__":
    tally = os.open(os.environ["TWICE_TALLY"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    Channel.basic_publish = publish_twice
    main()
