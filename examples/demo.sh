#!/bin/sh
# Usage: demo.sh TRUCE
# Shows the same components failing when joined directly, and working through an adaptor.
set -u

truce=$1
examples=$(dirname "$0")

show() {
    printf '\n$ truce %s\n' "$*"
    "$truce" "$@"
}

printf '\n1. Components whose locking protocols differ, joined directly.\n'
show run "$examples/whiteboard-direct.ini" --for 2s
if [ $? -ne 1 ]; then
    echo "demo: that run should have found a fault" >&2
    exit 1
fi
[ -t 1 ] && sleep 3 # Time to read.

printf '\n2. The same components, with "connection" changed to "adaptor".\n'
show run "$examples/whiteboard.ini" --for 6s
