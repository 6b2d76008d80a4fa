/* CCC from the GNU Scientific Library's moments, finding each mean only once. */
#include <gsl/gsl_statistics.h>

#include "contestant.h"

#define GSL_CCC(type, stats)                                                                  \
    CONTESTANT(gsl_ccc, type) {                                                               \
        double x = stats##_mean(truth, 1, n), y = stats##_mean(prediction, 1, n);             \
        double joint = stats##_covariance_m(truth, 1, prediction, 1, n, x, y) * (n - 1.0);    \
        double scatter = stats##_tss_m(truth, 1, n, x) + stats##_tss_m(prediction, 1, n, y);  \
        return 2 * joint / (scatter + n * (x - y) * (x - y));                                 \
    }
GSL_CCC(float32, gsl_stats_float)
GSL_CCC(float64, gsl_stats)
