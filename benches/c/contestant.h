/* The form of a C or C++ contestant. */
#ifndef CONTESTANT_H
#define CONTESTANT_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* The element types, by numpy's names. */
typedef float float32;
typedef double float64;

#ifdef __cplusplus
#define LINKAGE extern "C"
#else
#define LINKAGE
#endif

/* Begins a function that scores n samples, and gives its answer, or NAN if it fails. The element
 * type joins the symbol's name, so data of another type cannot reach it. */
#define CONTESTANT(name, type)                                                          \
    LINKAGE double name##_##type(const type *truth, const type *prediction, size_t n,   \
                                 __attribute__((unused)) uint32_t parameter)

#endif
