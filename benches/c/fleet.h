/* What the contestants of f5_fleet share. The device holds a job's first `parameter` samples, and
 * what it is merged into starts with all of them. The answer is MAE + tau-a. */
#ifndef FLEET_H
#define FLEET_H

#include <stdio.h>
#include <string.h>

#include "job.h"

enum { TEXT_PER_INSTANCE = 16384 };

/* The MAE of the last instance in Prometheus text. */
static inline double last_mae(const char *text, size_t instances) {
    char start[64];
    int length = snprintf(start, sizeof start, "ordeval_mae{device=\"%zu\"} ", instances - 1);
    const char *line = strstr(text, start);
    return line ? strtod(line + length, NULL) : NAN;
}

#endif
