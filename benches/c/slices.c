/* The slice functions through the C library. Like the peers, they pay for their memory. */
#include <stdlib.h>

#include "contestant.h"
#include "ordeval.h"

#define ON_ARRAYS(name, type, measure)                                                \
    CONTESTANT(name, type) {                                                          \
        const size_t size = ordeval_slice_scratch_size(n);                            \
        void *scratch = malloc(size);                                                 \
        double value;                                                                 \
        ordeval_status status = measure(truth, prediction, n, scratch, size, &value); \
        free(scratch);                                                                \
        return status ? NAN : value;                                                  \
    }
ON_ARRAYS(slice_kendall, float32, ordeval_slice_kendall_tau_b)
ON_ARRAYS(slice_kendall, float64, ordeval_slice_kendall_tau_b_f64)
ON_ARRAYS(slice_spearman, float32, ordeval_slice_spearman)
ON_ARRAYS(slice_spearman, float64, ordeval_slice_spearman_f64)
