#!/bin/sh
# Runs Python with the SDK of this repository, so that the example works before the SDK is installed.
# The interpreter is $PARETOGEN_PYTHON, or else the first of python3 and the system's that has the packages.
PYTHONPATH="$(dirname "$0")/../../python${PYTHONPATH:+:$PYTHONPATH}"
export PYTHONPATH

probe='
import sys
from importlib.util import find_spec
sys.exit(not all(map(find_spec, ["paretogen_plugin", "grpc", "google.protobuf", "numpy", "sklearn"])))'
for python in "${PARETOGEN_PYTHON:-python3}" "${PARETOGEN_PYTHON:-/usr/bin/python3}"; do
  if "$python" -c "$probe" 2>/dev/null; then
    exec "$python" "$@"
  fi
done
cat >&2 <<END
${PARETOGEN_PYTHON:-python3} lacks the plugin SDK or its packages: grpcio, protobuf, numpy and scikit-learn.
In paretogen's folder, run: pip install './python[sklearn]'
Or on Debian and Ubuntu: apt-get install python3-grpcio python3-protobuf python3-sklearn
PARETOGEN_PYTHON names another interpreter.
END
exit 1
