/* Samples in batches of `parameter`, or singly if that is 0, with tau-a read after each batch. The
 * answer is the last CCC and MAE, plus the mean of the readings. */
#include "job.h"

static double tau_of(const ordeval_evaluator *evaluator) {
    double tau;
    return ordeval_kendall_tau_a(evaluator, &tau) == ORDEVAL_OK ? tau : 0;
}

JOB(pushes_c) {
    ordeval_evaluator *evaluator = job_evaluator(job);
    const float *x = job->truth, *y = job->prediction;
    size_t n = job->n, batch = job->parameter;
    double ccc = NAN, mae = NAN, taus = 0;
    TIMED {
        ordeval_reset(evaluator);
        taus = 0;
        if (batch == 0) {
            for (size_t i = 0; i < n; i++) ordeval_push(evaluator, x[i], y[i]);
            taus = tau_of(evaluator);
        } else {
            for (size_t i = 0; i < n; i += batch) {
                ordeval_push_many(evaluator, x + i, y + i, batch);
                taus += tau_of(evaluator);
            }
        }
        ordeval_ccc(evaluator, &ccc);
        ordeval_mae(evaluator, &mae);
    }
    free(evaluator);
    return ccc + mae + taus / (batch ? n / batch : 1);
}
