# Usage: exits.sh CODE COMMAND...   Succeeds if the command exits with CODE. Joins stderr to stdout.
expected=$1
shift
"$@" 2>&1
actual=$?
[ "$actual" = "$expected" ] || { echo "exit code $actual, expected $expected" >&2; exit 1; }
