#include "base/kernel.h"

#include <string.h>

const char *isa_name(isa set) {
    static const char *const names[ISA_COUNT] = {"baseline", "avx2", "avx512"};
    return names[set];
}

bool isa_is_supported(isa set) {
#ifdef HAS_WIDER_SETS
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    return set == ISA_BASELINE || (set == ISA_AVX2 ? avx2 : avx512);
#else
    return set == ISA_BASELINE;
#endif
}

bool isa_choose(const char *name, isa *set, tsr_error *error) {
    for (int candidate = ISA_COUNT - 1; candidate >= 0; candidate--) {
        *set = (isa)candidate;
        if (name ? strcmp(name, isa_name(*set)) == 0 : isa_is_supported(*set)) {
            return isa_is_supported(*set) || FAIL(error, "this CPU lacks the instruction set '%s'", name);
        }
    }
    return FAIL(error, "unknown instruction set '%s'; expected baseline, avx2 or avx512", name);
}
