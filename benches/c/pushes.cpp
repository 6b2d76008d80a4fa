// The job of pushes.c, through the C++ header.
#include "job.h"
#include "ordeval.hpp"

JOB(pushes_cpp) {
    using Floats = ordeval::Span<const float>;
    ordeval::Evaluator evaluator;
    if (!evaluator.init(job_config(job))) return NAN;
    const float *x = job->truth, *y = job->prediction;
    const size_t n = job->n, batch = job->parameter;
    double answer = NAN;
    TIMED {
        evaluator.reset();
        double taus = 0;
        if (batch == 0) {
            for (size_t i = 0; i < n; i++) evaluator.push(x[i], y[i]);
            taus = evaluator.kendall_tau_a().value_or(0);
        } else {
            for (size_t i = 0; i < n; i += batch) {
                evaluator.push_many(Floats(x + i, batch), Floats(y + i, batch));
                taus += evaluator.kendall_tau_a().value_or(0);
            }
        }
        answer = evaluator.ccc().value_or(NAN) + evaluator.mae().value_or(NAN) +
                 taus / (batch ? n / batch : 1);
    }
    return answer;
}
