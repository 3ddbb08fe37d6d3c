/* Series that use only the four operations and square roots. */
#include "lib/statistics/portable_maths.h"

#include <math.h>

#define LOG_TWO 0.6931471805599453

/* x + square x / 3 + square^2 x / 5 + ...: artanh for the square of x, and arctan for its negative. */
static double odd_series(double x, double square) {
    static const double inverses[] = {1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9,
                                      1.0 / 7,  1.0 / 5,  1.0 / 3,  1};
    double sum = 0;
    for (int i = 0; i < 9; i++) sum = sum * square + inverses[i];
    return x * sum;
}

double portable_log(double x) {
    int exponent = 0;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.7071067811865476) mantissa *= 2, exponent--;
    const double ratio = (mantissa - 1) / (mantissa + 1);
    return exponent * LOG_TWO + 2 * odd_series(ratio, ratio * ratio);
}

double portable_exp(double x) {
    x = fmin(fmax(x, -700), 700);
    const double exponent = round(x / LOG_TWO), rest = x - exponent * LOG_TWO;
    double sum = 1;
    for (int term = 13; term > 0; term--) sum = 1 + sum * rest / term;
    return ldexp(sum, (int)exponent);
}

double angle_of_chord(double chord) {
    const double sine = chord < 2 ? chord / 2 : 1;
    double tangent = sine / (1 + sqrt(1 - sine * sine)), parts = 4;
    while (tangent > 0.2) {
        tangent /= 1 + sqrt(1 + tangent * tangent);
        parts *= 2;
    }
    return parts * odd_series(tangent, -tangent * tangent);
}

static uint64_t random_bits(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

Random random_stream(uint64_t seed, uint64_t stream) {
    Random mixed = {random_bits(&(Random){seed}) ^ stream};
    return (Random){random_bits(&mixed)};
}

double random_uniform(Random *random) { return ((double)(random_bits(random) >> 12) + 0.5) * 0x1p-52; }

/* Kinderman and Monahan's ratio of uniforms, whose two cheap bounds spare most logarithms. */
double random_normal(Random *random) {
    for (;;) {
        const double u = random_uniform(random);
        const double x = 1.7155277699214135 * (random_uniform(random) - 0.5) / u, square = x * x;
        if (square <= 5 - 5.136101666750966 * u) return x;
        if (square < 1.036961042583566 / u + 1.4 && square <= -4 * portable_log(u)) return x;
    }
}

int compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}
