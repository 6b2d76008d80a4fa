/* The jobs of f5_fleet, through the C API. */
#include "fleet.h"

static ordeval_evaluator *filled(ordeval_config config, const bench_job *job, size_t n) {
    size_t size = ordeval_size(&config);
    ordeval_evaluator *evaluator = NULL;
    ordeval_init(malloc(size), size, &config, &evaluator);
    ordeval_push_many(evaluator, job->truth, job->prediction, n);
    return evaluator;
}

static double answer_of(const ordeval_evaluator *evaluator) {
    double mae = NAN, tau = 0;
    ordeval_mae(evaluator, &mae);
    ordeval_kendall_tau_a(evaluator, &tau);
    return mae + tau;
}

/* A job's device, its snapshot, and somewhere to merge them. */
typedef struct {
    ordeval_evaluator *device, *into;
    ordeval_totals *totals;
    uint8_t *bytes;
    size_t capacity, length;
} fixture;

enum { INTO_EVALUATOR = 1, INTO_TOTALS };

static fixture set_up(const bench_job *job, int into) {
    ordeval_config config = job_config(job);
    fixture f = {.device = filled(config, job, job->parameter),
                 .capacity = ordeval_snapshot_max_size(&config)};
    f.bytes = malloc(f.capacity);
    ordeval_save(f.device, f.bytes, f.capacity, &f.length);
    config.window = 0;
    config.flags &= ~(uint32_t)ORDEVAL_WINDOW_TABLE;
    if (into == INTO_EVALUATOR) f.into = filled(config, job, job->n);
    if (into == INTO_TOTALS) {
        size_t size = ordeval_totals_size(&config);
        ordeval_totals_init(malloc(size), size, &config, &f.totals);
    }
    return f;
}

static double tear_down(fixture f, double answer) {
    free(f.device), free(f.into), free(f.totals), free(f.bytes);
    return answer;
}

JOB(merge_c) {
    fixture f = set_up(job, INTO_EVALUATOR);
    TIMED {
        if (ordeval_merge(f.into, f.device) != ORDEVAL_OK) ordeval_reset(f.into);
    }
    return tear_down(f, answer_of(f.into));
}

JOB(merge_snapshot_c) {
    fixture f = set_up(job, INTO_EVALUATOR);
    TIMED {
        if (ordeval_merge_snapshot(f.into, f.bytes, f.length) != ORDEVAL_OK) ordeval_reset(f.into);
    }
    return tear_down(f, answer_of(f.into));
}

static double reloaded(fixture f) {
    return ordeval_load(f.device, f.bytes, f.length) == ORDEVAL_OK ? answer_of(f.device) : NAN;
}

JOB(save_c) {
    fixture f = set_up(job, 0);
    memset(f.bytes, 0, f.length);
    TIMED { ordeval_save(f.device, f.bytes, f.capacity, &f.length); }
    return tear_down(f, reloaded(f));
}

JOB(load_c) {
    fixture f = set_up(job, 0);
    ordeval_reset(f.device);
    TIMED { ordeval_load(f.device, f.bytes, f.length); }
    return tear_down(f, answer_of(f.device));
}

JOB(totals_merge_c) {
    fixture f = set_up(job, INTO_TOTALS);
    TIMED { ordeval_totals_merge(f.totals, f.device); }
    double mae = NAN;
    ordeval_group_mean tau = {0};
    ordeval_totals_pooled(f.totals, ORDEVAL_MEASURE_MAE, &mae);
    ordeval_totals_mean(f.totals, ORDEVAL_MEASURE_KENDALL_TAU_A, &tau);
    return tear_down(f, mae + tau.value);
}

JOB(totals_read_c) {
    fixture f = set_up(job, INTO_TOTALS);
    ordeval_totals_merge(f.totals, f.device);
    double mae = NAN, tau = NAN;
    TIMED {
        ordeval_totals_pooled(f.totals, ORDEVAL_MEASURE_MAE, &mae);
        ordeval_totals_pooled(f.totals, ORDEVAL_MEASURE_KENDALL_TAU_A, &tau);
    }
    return tear_down(f, mae + tau);
}

/* One evaluator, under `parameter` different labels. */
typedef struct {
    ordeval_instance *instances;
    ordeval_label *labels;
    char (*names)[24], *text;
    size_t count, capacity;
} exposition;

static double time_text(bench_job *job, void (*write)(const exposition *)) {
    size_t count = job->parameter;
    ordeval_evaluator *evaluator = filled(job_config(job), job, job->n);
    exposition e = {.instances = calloc(count, sizeof *e.instances),
                    .labels = calloc(count, sizeof *e.labels),
                    .names = calloc(count, sizeof *e.names),
                    .text = calloc(count, TEXT_PER_INSTANCE),
                    .count = count,
                    .capacity = count * TEXT_PER_INSTANCE};
    for (size_t i = 0; i < count; i++) {
        snprintf(e.names[i], sizeof e.names[i], "%zu", i);
        e.labels[i] = (ordeval_label){"device", e.names[i]};
        e.instances[i] = (ordeval_instance){evaluator, NULL, &e.labels[i], 1};
    }
    TIMED { write(&e); }
    double answer = last_mae(e.text, count);
    free(e.instances), free(e.labels), free(e.names), free(e.text), free(evaluator);
    return answer;
}

static void write_ours(const exposition *e) {
    size_t length;
    ordeval_prometheus(e->instances, e->count, e->text, e->capacity, &length);
}

/* The baseline takes its values from one report an instance. It writes only the measures, and
 * checks no label. */
static void write_plain(const exposition *e) {
    ordeval_report *reports = malloc(e->count * sizeof *reports);
    for (size_t i = 0; i < e->count; i++) ordeval_get_report(e->instances[i].evaluator, &reports[i]);
    char *at = e->text, *end = at + e->capacity;
    for (uint32_t measure = 0; ordeval_measure_key(measure); measure++) {
        const char *key = ordeval_measure_key(measure);
        if (reports[0].statuses[measure] != ORDEVAL_OK) continue;
        at += snprintf(at, (size_t)(end - at),
                       "# HELP ordeval_%s The measure %s over all the samples.\n"
                       "# TYPE ordeval_%s gauge\n",
                       key, key, key);
        for (size_t i = 0; i < e->count; i++) {
            at += snprintf(at, (size_t)(end - at), "ordeval_%s{%s=\"%s\"} %.17g\n", key,
                           e->labels[i].name, e->labels[i].value, reports[i].values[measure]);
        }
    }
    free(reports);
}

JOB(prometheus_c) { return time_text(job, write_ours); }

JOB(prometheus_plain) { return time_text(job, write_plain); }
