#include "base/platform/locale.h"

#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

bool locale_run_plain(bool (*run)(void *argument), void *argument, tsr_error *error) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return FAIL(error, "out of memory");
    }
    locale_t callers = uselocale(plain);
    const bool done = run(argument);
    uselocale(callers);
    freelocale(plain);
    return done;
}
