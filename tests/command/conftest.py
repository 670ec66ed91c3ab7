import io
import json
from typing import NamedTuple

import pytest

from predictive.io.command import main

FILES = {
    "counts.csv": "category,count\nI,4\nU,6\n",
    "capacity.csv": "set,value\na,0\nb,0\nc,0\na|b,1/2\na|c,1/2\nb|c,1/2\n",
    "family.csv": "set,value\na,0\nb,0\nc,0\na|b,e\na|c,e\nb|c,e\na|b|c,1\n",
    "sources.csv": "source,set,mass\nradar,a,0.6\nradar,a|b,0.4\n"
    "sonar,b,0.3\nsonar,c,0.5\nsonar,a|b|c,0.2\n",
    "radar.csv": "set,mass\na,0.6\na|b|c,0.4\n",
    "sonar.csv": "set,mass\nb,0.3\na|b|c,0.7\n",
    "m.csv": "set,mass\na,0.2\nb|c,0.3\na|b,0.4\na|b|c,0.1\n",
    "assessments.csv": "event,lower,upper\na,0.3,\nb,0.3,\na|b,0.5,\nc,0,\n",
    "acts.csv": "act,a,b,c\nlong,1,0,0\nshort,0,1,1\ncash,0.4,0.4,0.4\nbond,0.3,0.7,0.7\n",
    "polytope.ine": "H-representation\nlinearity 1 1\nbegin\n3 3 rational\n"
    "-1 1 1\n-1/5 1 0\n-3/10 0 1\nend\n",
}


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def data(self):
        """The JSON output, with each number as its exact text."""
        return json.loads(self.out, object_hook=lambda part: part.get("exact", part))


@pytest.fixture
def credalkit(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder of sample files."""
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    def run(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        try:
            code = main(arguments)
        except SystemExit as stop:
            code = stop.code
        return Run(code, *capsys.readouterr())

    return run
