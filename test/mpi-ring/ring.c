// ring SECONDS: each rank sends 10 MB a second to the next, and stops after SECONDS.
// It keeps its count of bytes in /run/HOST/ring.prom, for its host's node_exporter.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MESSAGE_BYTES 50000
#define ROUNDS_PER_SECOND 200
#define POLL_MICROSECONDS 1000

static char outgoing[MESSAGE_BYTES], incoming[MESSAGE_BYTES];

// MPI_Wait would spin, and take a whole core for each rank.
static void wait_idly(MPI_Request *request) {
  int done;
  for (;;) {
    MPI_Test(request, &done, MPI_STATUS_IGNORE);
    if (done) return;
    usleep(POLL_MICROSECONDS);
  }
}

// Renamed into place, so that no scrape reads half a number.
static void report(long long sent) {
  FILE *file = fopen("next", "w");
  if (!file) MPI_Abort(MPI_COMM_WORLD, 1);
  fprintf(file, "ring_sent_bytes_total %lld\n", sent);
  fclose(file);
  rename("next", "ring.prom");
}

int main(int argc, char **argv) {
  char host[256];
  if (argc != 2 || gethostname(host, sizeof host) || chdir("/run") || chdir(host)) return 2;
  int rounds = atoi(argv[1]) * ROUNDS_PER_SECOND, rank, ranks;

  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;

  double start = MPI_Wtime();
  for (long long round = 1; round <= rounds; round++) {
    MPI_Request receiving, sending;
    MPI_Irecv(incoming, MESSAGE_BYTES, MPI_BYTE, previous, 0, MPI_COMM_WORLD, &receiving);
    MPI_Isend(outgoing, MESSAGE_BYTES, MPI_BYTE, next, 0, MPI_COMM_WORLD, &sending);
    wait_idly(&sending);
    wait_idly(&receiving);
    report(round * MESSAGE_BYTES);
    if (round == 1 && rank == 0) {
      puts("running");
      fflush(stdout);
    }
    double early = start + (double)round / ROUNDS_PER_SECOND - MPI_Wtime();
    if (early > 0) usleep(early * 1e6);
  }
  MPI_Finalize();
}
