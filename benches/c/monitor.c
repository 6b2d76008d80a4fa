/* The jobs of f6_monitor, through the C API. */
#include "monitor.h"

static ordeval_monitor *set_up(const bench_job *job, ordeval_monitor_options options) {
    ordeval_config config = job_config(job);
    size_t size = ordeval_monitor_size(&config, &options);
    ordeval_monitor *monitor = NULL;
    ordeval_monitor_init(malloc(size), size, &config, &options, &monitor);
    ordeval_rule rule = tau_rule();
    if (!(job->flags & ORDEVAL_NO_RANKS)) ordeval_monitor_add_rule(monitor, &rule);
    return monitor;
}

static double tear_down(ordeval_monitor *monitor) {
    const ordeval_evaluator *evaluator = NULL;
    ordeval_monitor_counters counters = {0};
    double ccc = 0, mae = NAN, tau = 0, events = 0;
    ordeval_monitor_evaluator(monitor, &evaluator);
    ordeval_monitor_get_counters(monitor, &counters);
    ordeval_ccc(evaluator, &ccc);
    ordeval_mae(evaluator, &mae);
    ordeval_kendall_tau_a(evaluator, &tau);
    for (ordeval_event event; ordeval_monitor_poll(monitor, &event) == ORDEVAL_OK;) events++;
    free(monitor);
    return ccc + mae + tau + events + (double)counters.dropped_events;
}

JOB(monitor_c) {
    ordeval_monitor_options options = {.buckets = job->parameter,
                                       .bucket_ticks = job->parameter ? job->length : 0};
    ordeval_monitor *monitor = set_up(job, options);
    TIMED {
        ordeval_monitor_reset(monitor);
        for (size_t i = 0; i < job->n; i++) {
            ordeval_monitor_push(monitor, i, job->truth[i], job->prediction[i]);
        }
    }
    return tear_down(monitor);
}

JOB(late_c) {
    ordeval_monitor *monitor = set_up(job, (ordeval_monitor_options){.pending = job->parameter});
    size_t delay = job->parameter / 2;
    TIMED {
        ordeval_monitor_reset(monitor);
        for (size_t i = 0; i < job->n; i++) {
            ordeval_monitor_predict(monitor, time_of(i), job->prediction[i]);
            if (i < delay) continue;
            size_t sample = labelled(job, i - delay);
            ordeval_monitor_label(monitor, time_of(sample), job->truth[sample], NULL);
        }
    }
    return tear_down(monitor);
}
