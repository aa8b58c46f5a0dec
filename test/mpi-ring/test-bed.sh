#!/bin/sh
# Builds four hosts and a head node, prints "ready", and keeps them until its input is closed.
#
#   data ring     host0 - host1 - host2 - host3 - host0    10.1.0.N, over the ports plus and minus
#   management    every host, on a bridge of the head      10.2.0.N, over the port mgmt
#
# /run/hostfile lists the hosts, and /run/ring is the job.
# All of it, names included, is inside new network, mount and process namespaces. The machine's own
# network is out of reach, and Linux removes everything when this script ends, however it ends.
set -eu

if [ "$$ ${1-}" != "1 inside" ]; then
  exec unshare --net --mount --pid --fork --kill-child --mount-proc sh "$0" inside
fi

HOSTS="0 1 2 3"
exporter=$(command -v prometheus-node-exporter || command -v node_exporter)

mount -t tmpfs tmpfs /run
# /sys shows the interfaces of whoever mounted it.
mount -t sysfs sysfs /sys
mpicc.mpich -O2 -o /run/ring "$(dirname "$0")/ring.c"

ip link set lo up
ip link add name mgmt type bridge
ip address add 10.2.0.254/24 dev mgmt
ip link set mgmt up

address() { echo "$((($1 + 4) % 4 + 10))"; }

for n in $HOSTS; do
  ip netns add "host$n"
  echo "host$n" >> /run/hostfile
  # A reply may come back the other way round the ring.
  ip netns exec "host$n" sh -ec '
    cd /proc/sys/net
    echo 1 > ipv4/ip_forward
    for scope in all default; do
      echo 0 > ipv4/conf/$scope/rp_filter
      [ ! -d ipv6 ] || echo 1 > ipv6/conf/$scope/disable_ipv6
    done'
  ip link add name "to-host$n" master mgmt up type veth peer name mgmt netns "host$n"
done

for n in $HOSTS; do
  ip -n "host$n" link add name plus type veth peer name minus netns "host$(((n + 1) % 4))"
done

for n in $HOSTS; do
  own=10.1.0.$(address "$n")
  next=10.1.0.$(address $((n + 1)))
  opposite=10.1.0.$(address $((n + 2)))
  previous=10.1.0.$(address $((n - 1)))
  # Routes go the shorter way round, and towards plus in a tie. Without src, a connection
  # through minus would take the management address, and be answered over that network.
  ip -n "host$n" -batch - <<BATCH
link set lo up
link set mgmt up
link set plus up
link set minus up
address add 10.2.0.$(address "$n")/24 dev mgmt
address add $own/32 dev plus
route add $next dev plus
route add $opposite via $next dev plus
route add $previous dev minus src $own
BATCH
  mkdir "/run/host$n"
  ip netns exec "host$n" "$exporter" --web.listen-address="10.2.0.$(address "$n"):9100" \
    --collector.disable-defaults --collector.netdev --web.disable-exporter-metrics \
    --collector.textfile --collector.textfile.directory="/run/host$n" --log.level=error &
done

for n in $HOSTS; do
  ip netns exec "host$n" timeout 30 sh -c 'until ss -Hltn | grep -q :9100; do sleep 0.05; done'
done

echo ready
read -r _ || true
