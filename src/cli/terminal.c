#include "cli/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Work that ends before the first delay shows no bar.
enum { FIRST_DRAW_MS = 400, REDRAW_MS = 80, BAR_WIDTH = 30 };

double terminal_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

terminal terminal_open(bool quiet) {
    const char *kind = getenv("TERM");
    const char *no_color = getenv("NO_COLOR");
    const bool capable = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
    return (terminal){.colored = capable && !(no_color && no_color[0]),
                      .shows_progress = capable && !quiet,
                      .next_draw_ms = terminal_clock_ms() + FIRST_DRAW_MS};
}

void terminal_clear(terminal *screen) {
    if (screen->bar_visible) {
        fputs("\r\033[K", stderr);
        screen->bar_visible = false;
    }
}

// Messages quote users' files, whose control characters must not reach the terminal.
static void print_message(terminal *screen, const char *color, const char *label, const char *message) {
    char shown[4096];
    snprintf(shown, sizeof shown, "%s", message);
    for (char *at = shown; *at; at++) {
        if ((unsigned char)*at < ' ') {
            *at = '?';
        }
    }
    terminal_clear(screen);
    fprintf(stderr, "%s%s%s%s\n", screen->colored ? color : "", label, shown,
            screen->colored ? "\033[0m" : "");
}

void terminal_error(terminal *screen, const char *message) {
    print_message(screen, "\033[31m", "", message);
}

void terminal_warning(void *screen, const char *message) {
    print_message(screen, "\033[33m", "warning: ", message);
}

void terminal_progress(void *screen, const char *stage, size_t done, size_t total) {
    terminal *self = screen;
    if (done >= total) {
        terminal_clear(self);
        return;
    }
    const double now = terminal_clock_ms();
    if (!self->shows_progress || now < self->next_draw_ms) {
        return;
    }
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', done * BAR_WIDTH / total);
    fprintf(stderr, "\r[%-*s] %3zu%% %.36s\033[K", BAR_WIDTH, bar, done * 100 / total, stage);
    self->bar_visible = true;
    self->next_draw_ms = now + REDRAW_MS;
}
