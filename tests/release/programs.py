"""The two programs that are compared: a release's, and today's."""

import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Program:
    command: Path
    sources: Path
    library: Path
    work: Path  # an empty folder of its own

    def attempt(self, *arguments: object) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([str(word) for word in (self.command, *arguments)], cwd=self.work, text=True,
                              capture_output=True, check=False)

    def run(self, *arguments: object) -> str:
        result = self.attempt(*arguments)
        if result.returncode != 0:
            raise SystemExit(f"{' '.join(result.args)} failed:\n{result.stderr}")
        return result.stdout
