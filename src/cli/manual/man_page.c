#include "cli/manual/manual.h"
#include "cli/options.h"

// Left alone, roff would set typographic dashes and quotes, which a shell does not take.
static void print_roff(const char *text) {
    for (const char *at = text; *at; at++) {
        const bool begins_line = at == text || at[-1] == '\n';
        const char *escape = *at == '-'                  ? "\\-"
                             : *at == '\''               ? "\\(aq"
                             : *at == '\\'               ? "\\e"
                             : *at == '.' && begins_line ? "\\&."
                                                         : NULL;
        if (escape) {
            fputs(escape, stdout);
        } else {
            putchar(*at);
        }
    }
}

static void print_in_font(char font, const char *text, const char *after) {
    printf("\\f%c", font);
    print_roff(text);
    printf("\\fR%s", after);
}

static void print_option(const option *known) {
    puts(".TP");
    if (known->alias) {
        print_in_font('B', known->alias, ", ");
    }
    print_in_font('B', known->name, known->value ? " " : "\n");
    if (known->value) {
        print_in_font('I', known->value, "\n");
    }
    print_roff(known->help);
    putchar('\n');
}

static void print_command(const command *about) {
    printf(".SS tessera %s\n", about->name);
    print_roff(about->summary);
    putchar('\n');
    for (size_t index = 0; option_at(about, index); index++) {
        print_option(option_at(about, index));
    }
    puts(".PP\nExamples:\n.PP\n.EX");
    print_roff(about->examples);
    puts(".EE");
}

void print_man_page(void) {
    puts(".TH TESSERA 1 \"\" \"Tessera " TSR_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
         ".SH NAME\ntessera \\- " PURPOSE "\n.SH SYNOPSIS\n.nf");
    for (size_t index = 0; commands[index]; index++) {
        printf("\\fBtessera %s\\fR ", commands[index]->name);
        print_in_font('I', commands[index]->operands, " [\\fIOPTIONS\\fR]\n");
    }
    print_in_font('B', "tessera --version", "\n");
    puts(".fi\n.SH DESCRIPTION\n"
         "Tessera is a software renderer.\n"
         "An \\fIINPUT\\fR is a scene file (\\fB.yaml\\fR, \\fB.yml\\fR or \\fB.json\\fR), or a model, which "
         "stands "
         "for a scene that holds just that model.\n"
         "Errors, warnings and progress go to standard error.\n"
         "A file is replaced whole or not at all, and missing folders are created.\n"
         ".SH COMMANDS");
    for (size_t index = 0; commands[index]; index++) {
        print_command(commands[index]);
    }
    puts(".SH EXIT STATUS\n" EXIT_STATUSES "\n"
         ".SH ENVIRONMENT\n"
         ".TP\n.B TESSERA_ISA\n"
         "Forces a code path: \\fBbaseline\\fR, \\fBavx2\\fR or \\fBavx512\\fR.\nThe pixels stay the same.\n"
         ".TP\n.B NO_COLOR\nUnless it is empty, messages have no colour.\n"
         ".SH SEE ALSO\n"
         "\\fIscene\\-reference.md\\fR, in Tessera's documentation, lists every key of a scene.");
}
