#!/bin/sh
# launch.sh HOST_FILE COMMAND…: mpiexec on the management network, and MPI on the data ring.
host_file=$1
shift
exec mpiexec.hydra -f "$host_file" -iface mgmt \
  -launcher rsh -launcher-exec "$(dirname "$0")/remote-shell.sh" \
  -genv UCX_TLS tcp,self -genv UCX_NET_DEVICES plus "$@"
