#!/bin/sh
# remote-shell.sh HOST COMMAND…: what mpiexec uses in place of rsh.
host=$1
shift
exec ip netns exec "$host" unshare --uts sh -c "hostname $host && exec $*"
