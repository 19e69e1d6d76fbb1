#!/bin/sh
# As start-mac.command, and a phone on the same Wi-Fi can join.
exec sh "$(dirname "$0")/start-mac.command" --lan "$@"
