"""What a kept plan or a proof rests on. The module that answers for a settled host imports it, so it imports little."""

from typing import NamedTuple, Sequence


class Watched(NamedTuple):
    patterns: Sequence[str] = ()  # for glob: which files match, and the content of each
    paths: Sequence[str] = ()  # their content. There are thousands, and each costs one stat
    ways: Sequence[str] = ()  # only whether they exist, their mode and their owner
    listings: Sequence[str] = ()  # for glob: only which files match
    links: Sequence[str] = ()  # only where they lead
