#include "speed/peer_process.h"

#include "speed/llvmpipe.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become_peer(const peer_job *job, int channel) {
    dup2(channel, STDIN_FILENO);
    dup2(channel, STDOUT_FILENO);
    execlp("env", "env", bench_format("LD_LIBRARY_PATH=%s", job->libraries).text,
           bench_format("LP_NATIVE_VECTOR_WIDTH=%d", job->vector_bits).text,
           bench_format("/proc/%d/exe", (int)getppid()).text, PEER_FLAG, job->picture, job->scene,
           job->overrides[0], job->overrides[1], NULL);
    _exit(127);
}

bool peer_start(peer_process *peer, const peer_job *job) {
    const tsr_error error = {"cannot start the peer's process"};
    int ends[2];
    bench_require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0, &error);
    peer->id = fork();
    if (peer->id == 0) {
        become_peer(job, ends[1]);
    }
    close(ends[1]);
    peer->channel = fdopen(ends[0], "r");
    bench_require(peer->id > 0 && peer->channel, &error);
    if (!fgets(peer->name.text, sizeof peer->name.text, peer->channel)) {
        peer_stop(peer);
        return false;
    }
    peer->name.text[strcspn(peer->name.text, "\n")] = '\0';
    return true;
}

double peer_frame_ms(const peer_process *peer) {
    const tsr_error error = {"the peer's process has ended"};
    double ms = 0;
    bench_require(write(fileno(peer->channel), "", 1) == 1 && fread(&ms, sizeof ms, 1, peer->channel) == 1,
                  &error);
    return ms;
}

void peer_stop(const peer_process *peer) {
    fclose(peer->channel);
    waitpid(peer->id, NULL, 0);
}

int peer_serve(char *const *arguments) {
    tsr_context *context = bench_context(0, NULL);
    tsr_scene *scene = bench_scene(context, arguments[1], OVERRIDES(arguments[2], arguments[3]));
    llvmpipe *peer = llvmpipe_create(scene, tsr_context_threads(context));
    tsr_image *picture = llvmpipe_picture(peer);
    tsr_error error;
    bench_require(tsr_image_write(picture, arguments[0], &error), &error);
    tsr_image_free(picture);
    puts(llvmpipe_name().text);
    while (fflush(stdout) == 0 && getchar() != EOF) {
        const double ms = llvmpipe_draw(peer);
        fwrite(&ms, sizeof ms, 1, stdout);
    }
    llvmpipe_free(peer);
    tsr_scene_free(scene);
    tsr_context_free(context);
    return 0;
}
