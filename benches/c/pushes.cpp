// The jobs of pushes.c, through the C++ header.
#include "job.h"
#include "ordeval.hpp"

static double answer_of(const ordeval::Evaluator &evaluator) {
    return evaluator.ccc().value_or(NAN) + evaluator.mae().value_or(NAN) +
           evaluator.kendall_tau_a().value_or(0);
}

JOB(push_cpp) {
    ordeval::Evaluator evaluator;
    if (!evaluator.init(job_config(job))) return NAN;
    TIMED {
        evaluator.reset();
        for (size_t i = 0; i < job->n; i++) evaluator.push(job->truth[i], job->prediction[i]);
    }
    return answer_of(evaluator);
}
