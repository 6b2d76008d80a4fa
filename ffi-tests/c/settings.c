/* No answer changes when the caller flushes subnormal numbers to zero or traps unaligned access.
 * The samples are made first, and full of such numbers. Bytes are saved at every alignment. */
#include "settings.h"

#ifdef __linux__
#include <fenv.h>
#endif

#include "check.h"

enum { N = 300, KINDS = 4, MOST_ANSWERS = 100 };

static float truth[KINDS][N], prediction[KINDS][N];
static double wide_prediction[KINDS][N], tiny_doubles[N];
static uint64_t memory[1300], scratch[3 * N + 1200];
static uint8_t saved[4500];

/* The first run notes each answer, and the second must give it again. */
static uint32_t answers[MOST_ANSWERS], answer_count, hash;
static bool is_second_run;

static void add_bytes(const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619u + 1;
}

static void add(ordeval_status status, const double *value) {
    add_bytes(&status, sizeof status);
    if (status == ORDEVAL_OK && value) add_bytes(value, sizeof *value);
}

static void end_answer(const char *what, int kind) {
    CHECK(answer_count < MOST_ANSWERS);
    if (is_second_run && answers[answer_count] != hash) {
        trap_unaligned(false);
        fprintf(stderr, "answer %lu, %s of kind %d, changed\n", (unsigned long)answer_count, what, kind);
        exit(EXIT_FAILURE);
    }
    answers[answer_count++] = hash;
    hash = 0;
}

static uint32_t random_below(uint32_t limit) {
    static uint32_t state = 1;
    state = state * 1664525u + 1013904223u;
    return (state >> 8) % limit;
}

/* 0: levels and subnormals. 1: a saturated sigmoid. 2: few subnormals of either sign, on both sides.
 * 3: rising subnormals against falling ones. */
static void make_samples(void) {
    const float least = 1.4e-45f;
    for (int i = 0; i < N; i++) {
        truth[0][i] = i % 50 == 7 ? 1e-42f : (float)random_below(5);
        prediction[0][i] = i > 100 && i % 3 == 0 ? least * random_below(99) : (float)random_below(5);
        truth[1][i] = (float)random_below(5);
        prediction[1][i] = ldexpf(1 + random_below(64), -150 + 5 * (int)(truth[1][i] + random_below(3)));
        truth[2][i] = least * ((float)random_below(7) - 3);
        prediction[2][i] = truth[2][i] + least * random_below(4);
        truth[3][i] = least * (i / 2), prediction[3][i] = least * (N - i);
        tiny_doubles[i] = 5e-324 * random_below(40);
        for (int kind = 0; kind < KINDS; kind++) wide_prediction[kind][i] = prediction[kind][i];
    }
}

static void rank_arrays(int kind) {
    const float *x = truth[kind], *y = prediction[kind];
    const double *wide = wide_prediction[kind];
    const ordeval_precision_at top = {.k = 20};
    double value;
    for (size_t n = 40; n <= N; n += N - 40) {
        add(ordeval_slice_kendall_tau_b(x, y, n, scratch, sizeof scratch, &value), &value);
        add(ordeval_slice_spearman(x, y, n, scratch, sizeof scratch, &value), &value);
        add(ordeval_slice_precision_at_k(x, y, n, &top, scratch, sizeof scratch, &value), &value);
        add(ordeval_slice_kendall_tau_b_f64(tiny_doubles, wide, n, scratch, sizeof scratch, &value), &value);
        end_answer("arrays", kind);
    }
}

static void take_moments(int kind) {
    static ordeval_moments moments;
    double value;
    for (int as_batch = 0; as_batch < 2; as_batch++) {
        CHECK_OK(ordeval_moments_init(&moments));
        if (as_batch) CHECK_OK(ordeval_moments_push_many(&moments, truth[kind], prediction[kind], N));
        else for (int i = 0; i < N; i++) ordeval_moments_push(&moments, truth[kind][i], prediction[kind][i]);
        add(ordeval_moments_rmse(&moments, &value), &value);
        add(ordeval_moments_pearson(&moments, &value), &value);
        end_answer("moments", kind);
    }
}

static void read_and_save(const ordeval_evaluator *evaluator, uint8_t *buffer, size_t *length) {
    static ordeval_report report;
    CHECK_OK(ordeval_get_report(evaluator, &report));
    for (int i = 0; i < ORDEVAL_MEASURES; i++) add(report.statuses[i], &report.values[i]);
    CHECK_OK(ordeval_save(evaluator, buffer, sizeof saved - 4, length));
    add_bytes(buffer, *length);
}

static void evaluate(const ordeval_config *config, int kind) {
    static double wide_truth[N];
    uint8_t *buffer = saved + kind;
    ordeval_evaluator *evaluator;
    size_t length;
    CHECK_OK(ordeval_init(memory, sizeof memory, config, &evaluator));
    for (int i = 0; i < N / 2; i++) add(ordeval_push(evaluator, truth[kind][i], prediction[kind][i]), NULL);
    read_and_save(evaluator, buffer, &length);
    end_answer("pushes", kind);

    CHECK_OK(ordeval_load(evaluator, buffer, length));
    add(ordeval_push_many(evaluator, truth[kind], prediction[kind], N), NULL);
    read_and_save(evaluator, buffer, &length);
    end_answer("a load and a batch", kind);

    add(ordeval_push_many_f64(evaluator, wide_truth, wide_prediction[kind], N), NULL);
    read_and_save(evaluator, buffer, &length);
    end_answer("a batch of doubles", kind);
}

static void monitor(int kind) {
    static const ordeval_config config = ORDEVAL_CONFIG_CONTINUOUS(-1, 4, 5, 0, 40, 0);
    static const ordeval_monitor_options options = {.slices = 4, .slice_ticks = 2};
    ordeval_monitor *monitor;
    size_t length;
    CHECK_OK(ordeval_monitor_init(memory, sizeof memory, &config, &options, &monitor));
    for (uint32_t i = 0; i < N; i++) {
        add(ordeval_monitor_push(monitor, i, truth[kind][i], prediction[kind][i]), NULL);
        if (i % 8 == 7) add(ordeval_monitor_label_interval(monitor, i - 5, i - 1, 0, NULL), NULL);
    }
    CHECK_OK(ordeval_monitor_save(monitor, saved + kind, sizeof saved - 4, &length));
    CHECK_OK(ordeval_monitor_load(monitor, N, saved + kind, length));
    add_bytes(saved + kind, length);
    end_answer("a monitor", kind);
}

static void answer_everything(void) {
    static const ordeval_config configs[] = {
        ORDEVAL_CONFIG_ORDINAL(0, 4, 0, 0, 0),
        ORDEVAL_CONFIG_ORDINAL(0, 4, 0, 0, ORDEVAL_FIXED_BINS | ORDEVAL_INTERVALS),
        ORDEVAL_CONFIG_ORDINAL(0, 4, 0, 70, 0),
        ORDEVAL_CONFIG_ORDINAL(0, 4, 0, 70, ORDEVAL_WINDOW_TABLE),
        ORDEVAL_CONFIG_CONTINUOUS(-1, 4, 5, 0, 70, 0),
        ORDEVAL_CONFIG_CONTINUOUS(1e-43f, 4, 2, 0, 0, ORDEVAL_FIXED_BINS),
    };
    answer_count = 0;
    for (int kind = 0; kind < KINDS; kind++) {
        rank_arrays(kind);
        take_moments(kind);
        for (size_t i = 0; i < sizeof configs / sizeof *configs; i++) evaluate(&configs[i], kind);
        monitor(kind);
    }
}

/* Another rounding mode may change a score's last bits, but no rank. */
static void round_otherwise(void) {
#ifdef __linux__
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    double nearest, tau;
    for (int round = 0; round < 30; round++) {
        float *x = truth[0], *y = prediction[0];
        for (int i = 0; i < N; i++) x[i] = random_below(9999) / 7.0f, y[i] = x[i] + random_below(999);
        CHECK_OK(ordeval_slice_kendall_tau_b(x, y, N, scratch, sizeof scratch, &nearest));
        CHECK(fesetround(modes[round % 3]) == 0);
        CHECK_OK(ordeval_slice_kendall_tau_b(x, y, N, scratch, sizeof scratch, &tau));
        CHECK(fesetround(FE_TONEAREST) == 0);
        CHECK_NEAR(tau, nearest, 1e-15);
    }
#endif
}

int main(void) {
    static const float ranks[] = {1, 2, 3, 4}, outputs[] = {1e-42f, 1e-41f, 1e-40f, 0.5f};
    static volatile float tiny = 1e-42f, twice;
    double tau;
    make_samples();
    answer_everything();

    is_second_run = true;
    flush_to_zero(true);
    twice = 2 * tiny;
    trap_unaligned(true);
    answer_everything();
    CHECK_OK(ordeval_slice_kendall_tau_b(ranks, outputs, 4, scratch, sizeof scratch, &tau));
    trap_unaligned(false);
    flush_to_zero(false);
    CHECK_NEAR(tau, 1, 0);
    /* Valgrind's emulated processor ignores the setting. */
    CHECK((twice == 0) == (CAN_FLUSH && !getenv("UNDER_VALGRIND")));
    round_otherwise();
    return 0;
}
