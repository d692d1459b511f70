// llvmpipe in a process of its own, because a process can have only one Mesa and one vector width. The
// process is this program again, which draws a frame each time that it is asked.
#ifndef BENCH_SPEED_PEER_PROCESS_H
#define BENCH_SPEED_PEER_PROCESS_H

#include "support/bench.h"

#include <sys/types.h>

#define PEER_FLAG "--peer"

typedef struct peer_job {
    const char *libraries; // a folder with another Mesa than the system's, or ""
    int vector_bits;
    const char *scene, *overrides[2];
    const char *picture; // where it writes its first frame
} peer_job;

typedef struct peer_process {
    pid_t id;
    FILE *channel;
    bench_text name;
} peer_process;

// Waits for the first frame. False if the process ended instead, as some Mesas do at 512 bits.
bool peer_start(peer_process *peer, const peer_job *job);
double peer_frame_ms(const peer_process *peer);
void peer_stop(const peer_process *peer);

// The other side, given the arguments after PEER_FLAG.
int peer_serve(char *const *arguments);

#endif
