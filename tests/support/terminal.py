"""A command on a test host, in a terminal of 80 columns whose screen can be read."""

import contextlib
import os
import pty
import subprocess
import termios
from dataclasses import dataclass

import pyte


@dataclass
class Seen:
    status: int
    lines: list  # as the command left them
    frames: list  # each state of the screen on the way, as a text

    @property
    def text(self):
        return "\n".join(self.lines)


def run(host, command, user, answers=()):
    """`answers` pairs the end of each question with what is typed."""
    screen, frames, waiting = pyte.Screen(80, 200), [], list(answers)
    stream, (ours, theirs) = pyte.ByteStream(screen), pty.openpty()
    termios.tcsetwinsize(theirs, (200, 80))
    ssh = [*host.ssh(user, "-tt"), "export LC_ALL=C.UTF-8; " + command]
    with subprocess.Popen(ssh, stdin=theirs, stdout=theirs, stderr=theirs, env={"TERM": "xterm-256color"}) as child:
        os.close(theirs)
        with contextlib.suppress(OSError):  # which is how a terminal ends
            while printed := os.read(ours, 65536):
                stream.feed(printed)
                frames.append("\n".join(line.rstrip() for line in screen.display).rstrip())
                if waiting and frames[-1].endswith(waiting[0][0]):
                    os.write(ours, waiting.pop(0)[1].encode() + b"\n")
    os.close(ours)
    print(f"$ {command}\n{frames[-1]}")
    assert not waiting
    return Seen(child.returncode, frames[-1].splitlines(), frames)
