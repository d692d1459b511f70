#include "base/elementary.h"

static const double LN_2 = 0.69314718055994530942;

// 1 - x^2/(n(n+1)) (1 - x^2/((n+2)(n+3)) (...)): the cosine's series for n = 1, and sin(x)/x for n = 2.
static double alternating_series(double x, int first) {
    double sum = 1;
    for (int n = first + 14; n >= first; n -= 2) {
        sum = 1 - sum * x * x / (n * (n + 1));
    }
    return sum;
}

// x (1 + s/3 + s^2/5 + ...): atanh(x) for s = x^2, and atan(x) for s = -x^2. For |x| <= 0.2.
static double odd_series(double x, double signed_square) {
    double sum = 0;
    for (int n = 21; n >= 1; n -= 2) {
        sum = 1.0 / n + sum * signed_square;
    }
    return x * sum;
}

static double sin_quarter_turns(double quarters) {
    const double whole = rint(quarters);
    const double rest = (quarters - whole) * (PI / 2);
    const double quadrant = whole - 4 * floor(whole / 4);
    const double value =
        quadrant == 0 || quadrant == 2 ? rest * alternating_series(rest, 2) : alternating_series(rest, 1);
    return quadrant < 2 ? value : 0 - value;
}

double sin_degrees(double degrees) {
    return sin_quarter_turns(degrees / 90);
}

double cos_degrees(double degrees) {
    return sin_quarter_turns(degrees / 90 + 1);
}

double tan_degrees(double degrees) {
    return sin_degrees(degrees) / cos_degrees(degrees);
}

double portable_sin(double angle) {
    return sin_quarter_turns(angle / (PI / 2));
}

double portable_cos(double angle) {
    return sin_quarter_turns(angle / (PI / 2) + 1);
}

// For a slope in [0, 1]. Halving the angle twice brings it within the series' reach.
static double gentle_atan(double slope) {
    for (int halving = 0; halving < 2; halving++) {
        slope /= 1 + sqrt(1 + slope * slope);
    }
    return 4 * odd_series(slope, -slope * slope);
}

double portable_atan2(double y, double x) {
    const double run = fabs(x);
    const double rise = fabs(y);
    double angle = 0;
    if (rise > run) {
        angle = PI / 2 - gentle_atan(run / rise);
    } else if (rise > 0) {
        angle = gentle_atan(rise / run);
    }
    return copysign(x < 0 ? PI - angle : angle, y);
}

double portable_exp2(double power) {
    if (!(fabs(power) < 1100)) {
        return power > 0 ? HUGE_VAL : 0;
    }
    const double whole = rint(power);
    const double x = (power - whole) * LN_2;
    double sum = 1;
    for (int n = 13; n >= 1; n--) {
        sum = 1 + sum * x / n;
    }
    return ldexp(sum, (int)whole);
}

double portable_exp(double power) {
    return portable_exp2(power / LN_2);
}

double portable_log2(double value) {
    int exponent = 0;
    double mantissa = frexp(value, &exponent);
    if (mantissa < 0.7071) {
        mantissa *= 2;
        exponent--;
    }
    const double x = (mantissa - 1) / (mantissa + 1);
    return exponent + odd_series(x, x * x) * (2 / LN_2);
}

double portable_pow(double base, double power) {
    return base > 0 ? portable_exp2(power * portable_log2(base)) : 0;
}
