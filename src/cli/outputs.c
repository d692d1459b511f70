#include "cli/outputs.h"

#include "cli/options.h"
#include "cli/output_name.h"

#include <string.h>

bool outputs_check_folder(const char *folder, tsr_error *error) {
    output_name page;
    return output_name_within(folder, "index.html", &page, error) && tsr_check_writable(page.text, error);
}

bool outputs_check_options(const invocation *call, tsr_error *error) {
    static const char *const files[] = {"--json", "--junit", "--html", "--markdown", "--stats", "--sheet"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = option_value(call, files[i]);
        if (path && strcmp(path, "-") != 0 && !tsr_check_writable(path, error)) {
            return false;
        }
    }
    const char *folder = option_value(call, "--out");
    return !folder || outputs_check_folder(folder, error);
}
