#include "cli/manual/manual.h"
#include "cli/options.h"

#include <string.h>

// An option's value is completed by the name that --help gives it. Other values are left to the user.
static const struct {
    const char *value, *action;
} actions[] = {
    {"FILE", "-f"},
    {"HEATMAP", "-f"},
    {"DIR", "-d"},
    {"LAYERS", "-W 'ao depth normal albedo id'"},
};

static const char *action_for(const option *known) {
    for (size_t index = 0; index < COUNT_OF(actions); index++) {
        if (strcmp(known->value, actions[index].value) == 0) {
            return actions[index].action;
        }
    }
    return "";
}

static void print_command(const command *about) {
    const option *known = NULL;
    for (size_t index = 0; (known = option_at(about, index)); index++) {
        if (known->value) {
            printf("    '%s %s '*", about->name, known->name);
            if (known->alias) {
                printf(" | '%s %s '*", about->name, known->alias);
            }
            printf(") what=(%s) ;;\n", action_for(known));
        }
    }
    printf("    '%s '*' -') what=(-W '", about->name);
    for (size_t index = 0; (known = option_at(about, index)); index++) {
        printf("%s%s", index > 0 ? " " : "", known->name);
    }
    puts("') ;;");
}

void print_completion(void) {
    puts("# Bash completion for tessera.\n"
         "_tessera() {\n"
         "    local word=$2 before=$3 what=(-f)\n"
         "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    case \"${COMP_WORDS[1]} $before ${word:0:1}\" in");
    for (size_t index = 0; commands[index]; index++) {
        print_command(commands[index]);
    }
    fputs("    esac\n"
          "    [[ $COMP_CWORD != 1 && ${COMP_WORDS[1]} != help ]] || what=(-W '",
          stdout);
    for (size_t index = 0; commands[index]; index++) {
        printf("%s ", commands[index]->name);
    }
    puts("help --help --version')\n"
         "    mapfile -t COMPREPLY < <(compgen \"${what[@]}\" -- \"$word\")\n"
         "}\n"
         "complete -o filenames -F _tessera tessera");
}
