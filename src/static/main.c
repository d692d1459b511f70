// The static binary is the command, tessera-draco and the libraries' notices in one file. mk/static.mk
// renames the two programs' `main`.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

int command_main(int count, char **words);
int draco_main(int count, char **words);
extern const char notices[];

// The command starts this file again to decode Draco, and the variable tells the child from its parent.
#define IS_CHILD "TESSERA_STATIC_CHILD"

int main(int count, char **words) {
    if (getenv(IS_CHILD)) {
        return draco_main(count, words);
    }
    if (count == 2 && strcmp(words[1], "--notices") == 0) {
        return fputs(notices, stdout) >= 0 && fflush(stdout) == 0 ? 0 : 2;
    }
    setenv(IS_CHILD, "1", 1);
    // Unlike /proc/self/exe, this is known where /proc is not mounted.
    setenv("TESSERA_DRACO", (const char *)getauxval(AT_EXECFN), 0); // NOLINT(performance-no-int-to-ptr)
    const int status = command_main(count, words);
    if (count == 2 && strcmp(words[1], "--help") == 0) {
        puts("'tessera --notices' prints the notices of the libraries in this file.");
    }
    return status;
}
