// The `tessera` command: finds the subcommand, gives it a context, and reports how it ended.
#include "cli/options.h"
#include "cli/outputs.h"
#include "cli/terminal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_overview(FILE *stream) {
    fputs("Tessera " PURPOSE ".\n\n"
          "Usage: tessera COMMAND ... [OPTIONS]\n\nCommands:\n",
          stream);
    for (size_t i = 0; commands[i]; i++) {
        const char *summary = commands[i]->summary;
        fprintf(stream, "  %-8s %.*s\n", commands[i]->name, (int)strcspn(summary, "\n"), summary);
    }
    fputs("\nExamples:\n"
          "  tessera render model.obj\n"
          "  tessera render room.scene.yaml -o room.png --size 1920x1080\n\n"
          "'tessera COMMAND --help' lists a command's options, and 'tessera --version' gives the version.\n"
          "Exit status: " EXIT_STATUSES "\n",
          stream);
}

static const command *find_command(const char *name, tsr_error *error) {
    for (size_t i = 0; commands[i]; i++) {
        if (strcmp(commands[i]->name, name) == 0) {
            return commands[i];
        }
    }
    if (strchr(name, '.')) {
        command_fail(error, "unknown command '%s'; did you mean 'tessera render %s'?", name, name);
    } else {
        command_fail(error, "unknown command '%s'; see 'tessera --help'", name);
    }
    return NULL;
}

static tsr_context *create_context(const invocation *call, tsr_error *error) {
    tsr_context_options options = tsr_default_context_options();
    const char *isa = getenv("TESSERA_ISA");
    options.isa = isa && isa[0] ? isa : NULL;
    options.strict = option_value(call, "--strict") ||
                     (call->command->strict_by_default && !option_value(call, "--no-strict"));
    options.confine_folder = option_value(call, "--confine");
    options.cache_folder = option_value(call, "--cache");
    options.on_warning = terminal_warning;
    options.on_progress = call->terminal->shows_progress ? terminal_progress : NULL;
    options.user = call->terminal;
    int cache_mib = TSR_DEFAULT_CACHE_BYTES >> 20;
    if (!option_integer(call, "--threads", 1, TSR_MAX_THREADS, &options.threads, error) ||
        !option_integer(call, "--cache-memory", 0, 1 << 24, &cache_mib, error)) {
        return NULL;
    }
    options.cache_bytes = cache_mib > 0 ? (uint64_t)cache_mib << 20 : 1;
    size_t allowed_count = 0;
    const char **allowed = option_values(call, "--allow", &allowed_count, error);
    options.allowed_warnings = allowed;
    tsr_context *context = allowed ? tsr_context_create(&options, error) : NULL;
    free(allowed);
    return context;
}

static exit_status run_parsed(invocation *call, tsr_error *error) {
    if (option_value(call, "--help")) {
        options_print_help(call->command);
        return STATUS_SUCCESS;
    }
    *call->terminal = terminal_open(call->quiet);
    call->context = outputs_check_options(call, error) ? create_context(call, error) : NULL;
    const exit_status status = call->context ? call->command->run(call, error) : STATUS_ERROR;
    tsr_context_free(call->context);
    return status;
}

static exit_status run(int count, char *const *words, terminal *screen, tsr_error *error) {
    if (count <= 0) {
        print_overview(stderr);
        return STATUS_ERROR;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("tessera %s (pixel revision %d)\n", TSR_VERSION, TSR_PIXEL_REVISION);
        return STATUS_SUCCESS;
    }
    const bool wants_help =
        strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 || strcmp(words[0], "help") == 0;
    if (wants_help && count == 1) {
        print_overview(stdout);
        return STATUS_SUCCESS;
    }
    invocation call = {.command = find_command(words[wants_help], error), .terminal = screen};
    if (!call.command) {
        return STATUS_ERROR;
    }
    if (wants_help) {
        options_print_help(call.command);
        return STATUS_SUCCESS;
    }
    const exit_status status =
        options_parse(&call, count - 1, words + 1, error) ? run_parsed(&call, error) : STATUS_ERROR;
    options_free(&call);
    return status;
}

// As `head` does once it has its lines, which is no failure of ours.
static bool reader_has_left(void) {
    struct pollfd output = {.fd = fileno(stdout), .events = POLLOUT};
    return poll(&output, 1, 0) == 1 && (output.revents & (POLLERR | POLLHUP));
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); // so that a file past `ulimit -f` is an error like a full disk
    signal(SIGPIPE, SIG_IGN); // so that files are still written when nobody reads what is printed
    terminal screen = terminal_open(false);
    tsr_error error = {""};
    exit_status status = run(argc - 1, argv + 1, &screen, &error);
    if (status != STATUS_ERROR && (fflush(stdout) != 0 || ferror(stdout)) && !reader_has_left()) {
        command_fail(&error, "cannot write to standard output: %s", strerror(errno));
        status = STATUS_ERROR;
    }
    terminal_clear(&screen);
    if (status == STATUS_ERROR && error.message[0]) {
        terminal_error(&screen, error.message);
    }
    return (int)status;
}
