#!/bin/sh
# installed.sh PYTHON FOLDER [PYTEST'S ARGUMENTS] installs the wheel in FOLDER/dist into fresh environments there, and tests it.
set -eu
python=$1
work=$2
shift 2
tests=$(cd "$(dirname "$0")" && pwd)
cd "$work"

# One environment has PYTHON's libraries, and the other has none.
"$python" -m venv --without-pip --system-site-packages full
"$python" -m venv --without-pip bare
for environment in full bare; do
  "$python" -m pip --python $environment/bin/python install --quiet --no-index --ignore-installed --find-links dist paretogen
done

# The PATH has only the programs that the tests start, so neither Go nor any paretogen command.
mkdir path
for program in sh sleep git; do
  ln -s "$(command -v $program)" path
done
PARETOGEN_GO=$(command -v go) PARETOGEN_BARE=$work/bare PATH=$work/path \
  full/bin/python -B -m pytest --quiet -p no:cacheprovider -rs "$tests" "$@"
