// The jobs of f5_fleet, through the C++ header.
#include "fleet.h"

#include "ordeval.hpp"

namespace {

ordeval::Evaluator filled(const ordeval_config &config, const bench_job *job, size_t n) {
    ordeval::Evaluator evaluator;
    if (evaluator.init(config)) ordeval_push_many(evaluator.native(), job->truth, job->prediction, n);
    return evaluator;
}

ordeval::Evaluator device_of(const bench_job *job) {
    return filled(job_config(job), job, job->parameter);
}

ordeval::Evaluator whole_stream(const bench_job *job) {
    ordeval_config config = job_config(job);
    config.window = 0;
    config.flags &= ~uint32_t{ORDEVAL_WINDOW_TABLE};
    return filled(config, job, job->n);
}

double answer_of(const ordeval::Evaluator &evaluator) {
    return evaluator.mae().value_or(NAN) + evaluator.kendall_tau_a().value_or(0);
}

} // namespace

JOB(merge_cpp) {
    auto device = device_of(job), into = whole_stream(job);
    TIMED {
        if (!into.merge(device)) into.reset();
    }
    return answer_of(into);
}

JOB(merge_snapshot_cpp) {
    auto into = whole_stream(job);
    const auto bytes = *device_of(job).snapshot();
    TIMED {
        if (!into.merge_snapshot(bytes)) into.reset();
    }
    return answer_of(into);
}

JOB(save_cpp) {
    auto device = device_of(job);
    const ordeval_config config = job_config(job);
    std::vector<uint8_t> bytes(ordeval_snapshot_max_size(&config));
    size_t length = 0;
    TIMED { length = device.save(bytes).value_or(0); }
    bytes.resize(length);
    return device.load(bytes) ? answer_of(device) : NAN;
}

JOB(load_cpp) {
    auto device = device_of(job);
    const auto bytes = *device.snapshot();
    device.reset();
    TIMED {
        if (!device.load(bytes)) return NAN;
    }
    return answer_of(device);
}

JOB(totals_merge_cpp) {
    const auto device = device_of(job);
    ordeval::Totals totals;
    if (!totals.init(job_config(job))) return NAN;
    TIMED {
        if (!totals.merge(device)) return NAN;
    }
    return *totals.pooled(ORDEVAL_MEASURE_MAE) + totals.mean(ORDEVAL_MEASURE_KENDALL_TAU_A)->value;
}

JOB(totals_read_cpp) {
    ordeval::Totals totals;
    if (!totals.init(job_config(job)) || !totals.merge(device_of(job))) return NAN;
    double answer = NAN;
    TIMED {
        answer = *totals.pooled(ORDEVAL_MEASURE_MAE) + *totals.pooled(ORDEVAL_MEASURE_KENDALL_TAU_A);
    }
    return answer;
}

JOB(prometheus_cpp) {
    const auto evaluator = filled(job_config(job), job, job->n);
    std::vector<std::string> names(job->parameter);
    std::vector<ordeval::Label> labels(names.size());
    std::vector<ordeval::Instance> instances;
    for (size_t i = 0; i < names.size(); i++) {
        names[i] = std::to_string(i);
        labels[i] = {"device", names[i].c_str()};
        instances.push_back({evaluator.native(), nullptr, &labels[i], 1});
    }
    std::vector<char> text(names.size() * TEXT_PER_INSTANCE);
    TIMED {
        if (!ordeval::prometheus(instances, text)) return NAN;
    }
    return last_mae(text.data(), names.size());
}
