/* One number in a buffer of any precision. C11 has no type of 16 bits, so those are spelled out. */
#pragma once

#include <math.h>
#include <string.h>

#include "db/model/problem.h"

/* IEEE binary16: a sign, five bits of exponent with a bias of 15, and ten of fraction. */
static inline double half_to_double(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    if (exponent == 31)
        return NAN; /* or infinity, which is as wrong */
    const double size = (exponent ? (double)(1024 + fraction) * (1 << (exponent - 1)) : fraction) * 0x1p-24;
    return bits & 0x8000 ? -size : size;
}

/* For values below 65504. A fraction that rounds up to 2048 carries into the exponent, as it should. */
static inline uint16_t half_from_double(double value)
{
    const double size = fabs(value);
    const int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    const long bits = ((long)(exponent + 14) << 10) + lrint(ldexp(size, 10 - exponent));
    return (uint16_t)(bits | (value < 0 ? 0x8000 : 0));
}

/* The upper half of a float. */
static inline double bfloat16_to_double(uint16_t bits)
{
    const uint32_t whole = (uint32_t)bits << 16;
    float value;
    memcpy(&value, &whole, sizeof value);
    return value;
}

/* For finite values. It rounds to the nearest, and a tie to the even. */
static inline uint16_t bfloat16_from_double(double value)
{
    const float narrow = (float)value;
    uint32_t whole;
    memcpy(&whole, &narrow, sizeof whole);
    return (uint16_t)((whole + 0x7FFF + (whole >> 16 & 1)) >> 16);
}

static inline double number_load(const void *buffer, Precision precision, uint64_t index)
{
    if (precision == PRECISION_SINGLE)
        return ((const float *)buffer)[index];
    if (precision == PRECISION_DOUBLE)
        return ((const double *)buffer)[index];
    const uint16_t bits = ((const uint16_t *)buffer)[index];
    return precision == PRECISION_HALF ? half_to_double(bits) : bfloat16_to_double(bits);
}

static inline void number_store(void *buffer, Precision precision, uint64_t index, double value)
{
    if (precision == PRECISION_SINGLE)
        ((float *)buffer)[index] = (float)value;
    else if (precision == PRECISION_DOUBLE)
        ((double *)buffer)[index] = value;
    else
        ((uint16_t *)buffer)[index] =
            precision == PRECISION_HALF ? half_from_double(value) : bfloat16_from_double(value);
}
