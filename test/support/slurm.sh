#!/bin/sh
# slurm.sh FOLDER: starts a Slurm of four nodes, prints "ready", and keeps it until its input is closed.
#
#   partitions    batch (the default)  cn[1-4]
#                 short                cn[3-4], for a minute at most
#
# FOLDER/more.conf is added to the configuration, and FOLDER takes the state and the daemons' logs.
# If it asks for accounting, slurmdbd and its database are started too.
# Each node has a host name (host1 for cn1) and mounts of its own, which `/run/on cn1 COMMAND…` enters.
# All of it is inside new network, mount and process namespaces. The machine's own network is out of
# reach, and Linux ends every daemon and job when this script ends, however it ends.
set -eu

if [ "$$ ${2-}" != "1 inside" ]; then
  exec unshare --net --mount --uts --pid --fork --kill-child --mount-proc sh "$0" "$1" inside
fi

folder=$1
export SLURM_CONF="$folder/slurm.conf"

mount -t tmpfs -o mode=755 tmpfs /run
hostname head
ip link set lo up
# Slurm resolves no address, not even loopback's, unless another interface has one.
ip link add name mgmt up type veth peer name spare
ip address add 10.3.0.1/24 dev mgmt

mkdir /run/munge "$folder/state"
mungekey --create --keyfile=/run/munge/key
munged --foreground --force --key-file=/run/munge/key --seed-file=/run/munge/seed \
  > "$folder/munged.log" 2>&1 &

cat - "$folder/more.conf" > "$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=head(127.0.0.1)
SlurmUser=root
StateSaveLocation=$folder/state
SlurmctldLogFile=$folder/slurmctld.log
SlurmdSpoolDir=$folder/spool-%n
SlurmdLogFile=$folder/%n.log
SlurmdPidFile=/run/slurmd-%n.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=100
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
ReturnToService=2
KillWait=2
NodeName=cn[1-4] NodeHostname=host[1-4] NodeAddr=127.0.0.1,127.0.0.1,127.0.0.1,127.0.0.1 Port=[17001-17004] CPUs=2 RealMemory=4000
PartitionName=batch Nodes=cn[1-4] Default=YES
PartitionName=short Nodes=cn[3-4] MaxTime=1
CONF

cat > /run/on <<'ON'
#!/bin/sh
target=$(cat "/run/slurmd-$1.pid")
shift
exec nsenter --target "$target" --uts --mount --wdns="$PWD" "$@"
ON
chmod +x /run/on

listens() { timeout 60 sh -c "until ss -Hltn | grep -q :$1; do sleep 0.05; done"; }

timeout 30 sh -c 'until munge --no-input > /dev/null 2>&1; do sleep 0.05; done'
if grep -q accounting_storage/slurmdbd "$SLURM_CONF"; then
  mkdir "$folder/database"
  mariadbd --no-defaults --user=root --datadir="$folder/database" --socket=/run/database.sock \
    --bind-address=127.0.0.1 --skip-grant-tables > "$folder/database.log" 2>&1 &
  printf '%s\n' DbdHost=localhost StorageType=accounting_storage/mysql StorageHost=127.0.0.1 \
    "LogFile=$folder/slurmdbd.log" > "$folder/slurmdbd.conf"
  chmod 600 "$folder/slurmdbd.conf"
  listens 3306
  slurmdbd -D > /dev/null 2>&1 &
  listens 6819
fi
slurmctld -D > /dev/null 2>&1 &
listens 6817
for n in 1 2 3 4; do
  unshare --uts --mount sh -c "hostname host$n && exec slurmd -D -N cn$n" > /dev/null 2>&1 &
done
timeout 60 sh -c 'until [ "$(sinfo -h -p batch -n "cn[1-4]" -o "%D %T")" = "4 idle" ]; do sleep 0.1; done' ||
  { tail "$folder"/*.log >&2; exit 1; }

echo ready
read -r _ || true
