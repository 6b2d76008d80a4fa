// The jobs of f6_monitor, through the C++ header.
#include "monitor.h"

#include "ordeval.hpp"

static bool set_up(ordeval::Monitor &monitor, const bench_job *job,
                   const ordeval::MonitorOptions &options) {
    return monitor.init(job_config(job), options) &&
           (job->flags & ORDEVAL_NO_RANKS || monitor.add_rule(tau_rule()));
}

static double answer_of(ordeval::Monitor &monitor) {
    double events = double(monitor.counters()->dropped_events);
    while (monitor.poll()) events++;
    const auto evaluator = monitor.evaluator();
    return evaluator.ccc().value_or(0) + evaluator.mae().value_or(NAN) +
           evaluator.kendall_tau_a().value_or(0) + events;
}

JOB(monitor_cpp) {
    ordeval::Monitor monitor;
    ordeval::MonitorOptions options = {};
    options.buckets = job->parameter;
    options.bucket_ticks = job->parameter ? job->length : 0;
    if (!set_up(monitor, job, options)) return NAN;
    TIMED {
        monitor.reset();
        for (size_t i = 0; i < job->n; i++) monitor.push(i, job->truth[i], job->prediction[i]);
    }
    return answer_of(monitor);
}

JOB(late_cpp) {
    ordeval::Monitor monitor;
    ordeval::MonitorOptions options = {};
    options.pending = job->parameter;
    if (!set_up(monitor, job, options)) return NAN;
    const size_t delay = job->parameter / 2;
    TIMED {
        monitor.reset();
        for (size_t i = 0; i < job->n; i++) {
            monitor.predict(time_of(i), job->prediction[i]);
            if (i < delay) continue;
            const size_t sample = labelled(job, i - delay);
            (void)monitor.label(time_of(sample), job->truth[sample]);
        }
    }
    return answer_of(monitor);
}
