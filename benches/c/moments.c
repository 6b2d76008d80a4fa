/* ordeval_moments through the C library. */
#include "contestant.h"
#include "ordeval.h"

#define PUSH_EACH(type, push)                                                    \
    CONTESTANT(moments_push, type) {                                             \
        ordeval_moments moments;                                                 \
        double pearson;                                                          \
        ordeval_moments_init(&moments);                                          \
        for (size_t i = 0; i < n; i++)                                           \
            if (push(&moments, truth[i], prediction[i])) return NAN;             \
        return ordeval_moments_pearson(&moments, &pearson) ? NAN : pearson;      \
    }
PUSH_EACH(float32, ordeval_moments_push)
PUSH_EACH(float64, ordeval_moments_push_f64)

#define PUSH_ALL(type, push_many)                                                \
    CONTESTANT(moments_batch, type) {                                            \
        ordeval_moments moments;                                                 \
        double ccc;                                                              \
        ordeval_moments_init(&moments);                                          \
        if (push_many(&moments, truth, prediction, n)) return NAN;               \
        return ordeval_moments_ccc(&moments, &ccc) ? NAN : ccc;                  \
    }
PUSH_ALL(float32, ordeval_moments_push_many)
PUSH_ALL(float64, ordeval_moments_push_many_f64)
