#include "cli/terminal.h"

#include "tessera.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

// Work that ends before the first delay shows no bar.
enum { FIRST_DRAW_MS = 400, REDRAW_MS = 80, BAR_WIDTH = 20, CAPTION_SIZE = 200, USUAL_COLUMNS = 80 };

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
    terminal *self = screen;
    char line[sizeof(tsr_error) + 2];
    snprintf(line, sizeof line, "\n%s\n", message);
    if (!strstr(self->warned, line)) {
        const size_t used = strlen(self->warned);
        snprintf(self->warned + used, sizeof self->warned - used, "%s", line);
        print_message(screen, "\033[33m", "warning: ", message);
    }
}

// A line that wrapped could not be drawn over.
static int line_width(void) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    return (window.ws_col > 0 ? window.ws_col : USUAL_COLUMNS) - 1;
}

static void draw_bar(terminal *screen, size_t done, size_t total, const char *caption) {
    const double now = terminal_clock_ms();
    if (!screen->shows_progress || now < screen->next_draw_ms) {
        return;
    }
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', done * BAR_WIDTH / total);
    char line[2 * CAPTION_SIZE];
    snprintf(line, sizeof line, "[%-*s] %3zu%% %s", BAR_WIDTH, bar, done * 100 / total, caption);
    fprintf(stderr, "\r%.*s\033[K", line_width(), line);
    screen->bar_visible = true;
    screen->next_draw_ms = now + REDRAW_MS;
}

// The first frame pays for AO that the rest reuse, so it says nothing of their pace.
static void draw_frames(terminal *screen, const char *stage) {
    const size_t done = screen->frames.done;
    const size_t total = screen->frames.total;
    char estimate[32] = "";
    if (done > 1) {
        const double each_ms = (terminal_clock_ms() - screen->frames.first_done_ms) / (double)(done - 1);
        const long seconds = (long)(each_ms * (double)(total - done) / 1000) + 1;
        snprintf(estimate, sizeof estimate, ", %ld:%02ld left", seconds / 60, seconds % 60);
    }
    char caption[CAPTION_SIZE];
    snprintf(caption, sizeof caption, "frame %zu of %zu%s%s", done + 1, total, estimate, stage);
    draw_bar(screen, done, total, caption);
}

void terminal_frames(terminal *screen, size_t done, size_t total) {
    screen->frames.done = done;
    screen->frames.total = total > 1 && done < total ? total : 0;
    if (done == 1) {
        screen->frames.first_done_ms = terminal_clock_ms();
    }
    if (screen->frames.total > 0) {
        draw_frames(screen, "");
    }
}

// By the pace since the stage's first report, which may already count what a cache restored.
static void draw_stage(terminal *screen, const char *stage, size_t done, size_t total) {
    enum { LEAST_MS = 2000 };
    const double now = terminal_clock_ms();
    if (strcmp(stage, screen->stage.name) != 0 || done < screen->stage.done) {
        snprintf(screen->stage.name, sizeof screen->stage.name, "%s", stage);
        screen->stage.done = done;
        screen->stage.ms = now;
    }
    char caption[CAPTION_SIZE];
    snprintf(caption, sizeof caption, "%s", stage);
    if (done > screen->stage.done && now - screen->stage.ms > LEAST_MS) {
        const double each_ms = (now - screen->stage.ms) / (double)(done - screen->stage.done);
        const long seconds = (long)(each_ms * (double)(total - done) / 1000) + 1;
        snprintf(caption, sizeof caption, "%s, %ld:%02ld left", stage, seconds / 60, seconds % 60);
    }
    draw_bar(screen, done, total, caption);
}

void terminal_progress(void *screen, const char *stage, size_t done, size_t total) {
    terminal *self = screen;
    if (self->frames.total == 0 && done >= total) {
        self->stage.name[0] = '\0';
        terminal_clear(self);
    } else if (self->frames.total == 0) {
        draw_stage(self, stage, done, total);
    } else if (done < total) {
        char detail[CAPTION_SIZE / 2];
        snprintf(detail, sizeof detail, "; %s %zu%%", stage, done * 100 / total);
        draw_frames(self, detail);
    }
}
