#include "cli/interruption.h"

#include <signal.h>

static const int signals[] = {SIGINT, SIGTERM};

// A handler has no argument of ours.
static tsr_context *_Atomic deferring;
static volatile sig_atomic_t received;

static void cancel(int number) {
    received = number;
    tsr_context_cancel(
        deferring); // NOLINT(bugprone-signal-handler,cert-sig30-c): it only sets an atomic flag
}

// A signal that the caller's shell ignores stays ignored.
static void handle_with(void (*handler)(int)) {
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = handler;
            action.sa_flags = (int)(SA_RESETHAND | SA_RESTART);
            sigaction(signals[i], &action, NULL);
        }
    }
}

void interruption_defer(tsr_context *context) {
    deferring = context;
    handle_with(cancel);
}

void interruption_deliver(void) {
    if (deferring) {
        handle_with(SIG_DFL);
    }
    if (received) {
        raise(received);
    }
}
