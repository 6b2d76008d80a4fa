/* Checks for the C and C++ tests. The first that fails says where and why, and ends the program. */
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "ordeval.h"

#define CHECK(condition) check_true(!!(condition), #condition, __FILE__, __LINE__)
#define CHECK_STATUS(call, expected) check_status(call, expected, #call, __FILE__, __LINE__)
#define CHECK_OK(call) check_status(call, ORDEVAL_OK, #call, __FILE__, __LINE__)
/* A tolerance of 0 asks for equality. NaN is near nothing. */
#define CHECK_NEAR(value, expected, tolerance) \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)

static inline void check_true(int holds, const char *text, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: %s is false\n", file, line, text);
    exit(EXIT_FAILURE);
}

static inline void check_status(ordeval_status status, ordeval_status expected, const char *text,
                                const char *file, int line) {
    if (status == expected) return;
    fprintf(stderr, "%s:%d: %s gave \"%s\", not \"%s\"\n", file, line, text,
            ordeval_status_name(status), ordeval_status_name(expected));
    exit(EXIT_FAILURE);
}

static inline void check_near(double value, double expected, double tolerance, const char *text,
                              const char *file, int line) {
    if (fabs(value - expected) <= tolerance) return;
    fprintf(stderr, "%s:%d: %s is %.17g, not %.17g\n", file, line, text, value, expected);
    exit(EXIT_FAILURE);
}

#endif
