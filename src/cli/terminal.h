// Standard error: warnings, errors, status lines and the progress bar. Colour and the bar appear only on a
// terminal.
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct terminal {
    bool colored, shows_progress;
    bool bar_visible;
    double next_draw_ms;
    struct {
        size_t done, total; // a total of 0: there is no sequence
        double first_done_ms;
    } frames;
    struct {
        char name[32];
        size_t done;
        double ms;
    } stage;            // as it was first reported
    char warned[16384]; // the warnings shown so far, each between newlines
} terminal;

terminal terminal_open(bool quiet);

// Takes the bar off the screen. Call it before printing anything by other means.
void terminal_clear(terminal *screen);

void terminal_error(terminal *screen, const char *message);

// From now on the bar follows a sequence of frames, and not the stages within one.
void terminal_frames(terminal *screen, size_t done, size_t total);

// The context's callbacks; `screen` is a terminal. A warning that every frame or row repeats is shown once.
void terminal_warning(void *screen, const char *message);
void terminal_progress(void *screen, const char *stage, size_t done, size_t total);

// Milliseconds since some fixed moment.
double terminal_clock_ms(void);

#endif
