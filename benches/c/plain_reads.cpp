// The baseline for each read. It checks nothing, and knows no undefined measure.
#include <gsl/gsl_cdf.h>

#include <utility>

#include "plain_scans.h"

#define M(CODE) ORDEVAL_MEASURE_##CODE

namespace {

double mse(const plain_sums &s) { return (s.xx + s.yy - 2 * s.xy) / s.n; }

double pearson(const plain_sums &s) {
    return (s.n * s.xy - s.x * s.y) / sqrt((s.n * s.xx - s.x * s.x) * (s.n * s.yy - s.y * s.y));
}

double macro(const Kept &kept, double Level::*sum) {
    double total = 0, occurring = 0;
    for (const Level &level : kept.by_level) {
        if (level.n > 0) total += level.*sum / level.n, occurring++;
    }
    return total / occurring;
}

// Finds each scan when it is first needed, so that a report shares them.
struct Reader {
    Kept &kept;
    const double n = kept.sums.n, pairs = n * (n - 1) / 2;
    Confusion<false> levels{kept};
    bool has_margins = false, has_ranks = false, has_order = false;
    double concordant, discordant, differ[2], distinct[2], squares[2];
    double ranks[2][MOST_LEVELS];

    explicit Reader(Kept &kept) : kept(kept) {}

    Confusion<false> &margins() {
        if (!std::exchange(has_margins, true)) levels.find_margins();
        return levels;
    }

    void rank() {
        if (std::exchange(has_ranks, true)) return;
        for (int axis : {0, 1}) {
            double tied = 0, cubes = 0, runs = 0;
            auto add = [&](double run) {
                tied += run * run, cubes += run * run * run, runs += run > 0;
            };
            if (kept.windowed) {
                rank_window(kept, axis);
                for (size_t at = 0, run; at < kept.n; at += run) {
                    add(run = kept.ties[axis][kept.sorted[axis][at].second]);
                }
            } else {
                const uint32_t *margin = axis ? margins().predictions : margins().truths;
                std::for_each(margin, margin + kept.levels, add);
                mid_ranks(margin, kept.levels, n, ranks[axis]);
            }
            differ[axis] = (n * n - tied) / 2, distinct[axis] = runs;
            squares[axis] = (n * n * n - cubes) / 3;
        }
    }

    double score() {
        if (!std::exchange(has_order, true)) {
            int64_t with = 0, against = 0;
            auto add = [&](size_t, size_t, int64_t count, int64_t left, int64_t right) {
                with += count * left, against += count * right;
            };
            if (kept.windowed) {
                rank();
                sweep_window(kept, false,
                             [&](size_t, int64_t l, int64_t r) { add(0, 0, 1, l, r); });
            } else {
                sweep_table(kept, add);
            }
            concordant = with, discordant = against;
        }
        return concordant - discordant;
    }

    double spearman() {
        rank();
        double cross = 0;
        for (size_t i = 0; kept.windowed && i < kept.n; i++) {
            cross += (2 * kept.below[0][i] + kept.ties[0][i] - n) *
                     (2 * kept.below[1][i] + kept.ties[1][i] - n);
        }
        if (!kept.windowed) {
            levels.cells(
                [&](size_t i, size_t j, uint32_t c) { cross += c * ranks[0][i] * ranks[1][j]; });
        }
        return cross / sqrt(squares[0] * squares[1]);
    }

    // The value, or in a table the level, at an index in rising order.
    float select(int axis, size_t index) {
        if (kept.windowed) {
            auto first = kept.values.begin();
            auto last = std::copy_n(axis ? kept.y : kept.x, kept.n, first);
            std::nth_element(first, first + index, last);
            return first[index];
        }
        const uint32_t *margin = axis ? margins().predictions : margins().truths;
        size_t level = 0;
        for (size_t through = margin[0]; through <= index;) through += margin[++level];
        return level;
    }

    double precision(size_t k, bool top) {
        float median = select(0, top ? (kept.n - 1) / 2 : kept.n / 2);
        float edge = select(1, top ? kept.n - k : k - 1);
        uint32_t beyond = 0, hits_beyond = 0, tied = 0, hits_tied = 0;
        auto add = [&](float x, float y, uint32_t count) {
            bool hit = top ? x > median : x < median, past = top ? y > edge : y < edge;
            beyond += count * past, hits_beyond += count * (past & hit);
            tied += count * (y == edge), hits_tied += count * ((y == edge) & hit);
        };
        for (size_t i = 0; kept.windowed && i < kept.n; i++) add(kept.x[i], kept.y[i], 1);
        int size = kept.levels, first = top ? edge : 0, end = top ? size : edge + 1;
        for (int i = 0; !kept.windowed && i < size; i++) {
            for (int j = first; j < end; j++) add(i, j, kept.table[i * size + j]);
        }
        return (hits_beyond + (double)(k - beyond) * hits_tied / tied) / k;
    }

    // `of` has its margins, unless the measure is an accuracy.
    template <int CODE, class Classes> double of_classes(const Classes &of) {
        if (CODE == M(ACCURACY)) return of.within(0) / n;
        if (CODE == M(ACCURACY_WITHIN_ONE)) return of.within(1) / n;
        if (CODE == M(MACRO_ACCURACY)) return 1 - 2 * (n - of.within(0)) / (n * of.classes);
        double a = 0, b = 0, truths = 0, predictions = 0;
        for (size_t i = 0; i < of.classes; i++) {
            double t = of.truths[i], p = of.predictions[i], hits = of.hits[i], at = (int)i;
            if (CODE == M(AWA)) a += t * (n - t - p + 2 * hits), b = n * n;
            if (CODE == M(UAR) && t > 0) a += hits / t, b++;
            if (CODE == M(KAPPA)) a += n * hits - t * p, b += t * (n - p);
            if (CODE == M(KAPPA_LINEAR)) {
                truths += t, predictions += p,
                    b += truths * (n - predictions) + predictions * (n - truths);
            }
            if (CODE == M(KAPPA_QUADRATIC))
                truths += at * t, predictions += at * p, b += n * at * at * (t + p);
        }
        if (CODE < M(KAPPA_LINEAR)) return a / b;
        uint64_t seen = 0;
        of.cells([&](int i, int j, uint32_t count) {
            seen += (uint64_t)count *
                    (uint32_t)(CODE == M(KAPPA_LINEAR) ? abs(i - j) : (i - j) * (i - j));
        });
        return 1 - n * seen / (CODE == M(KAPPA_LINEAR) ? b : b - 2 * truths * predictions);
    }

    template <int CODE> double measure() {
        const plain_sums &s = kept.sums;
        if (CODE >= M(KENDALL_TAU_B) && CODE <= M(SOMERS_D_TRUTH) && CODE != M(GAMMA)) rank();
        size_t tenth = std::max((kept.n + 5) / 10, size_t{1});
        switch (CODE) {
        case M(MSE):
            return mse(s);
        case M(RMSE):
            return sqrt(mse(s));
        case M(MAE):
            return plain_mae(&s);
        case M(BIAS):
            return (s.y - s.x) / s.n;
        case M(NRMSE):
            return sqrt(mse(s)) / (kept.job->ordinal ? (int)kept.levels - 1 : 2);
        case M(MACRO_MAE):
            return macro(kept, &Level::absolute);
        case M(MACRO_RMSE):
            return sqrt(macro(kept, &Level::squared));
        case M(PEARSON):
            return pearson(s);
        case M(CCC):
            return plain_ccc(&s);
        case M(KENDALL_TAU_A):
            return score() / pairs;
        case M(KENDALL_TAU_B):
            return score() / sqrt(differ[0] * differ[1]);
        case M(KENDALL_TAU_C):
            return 2 * score() / (n * n * (1 - 1 / fmin(distinct[0], distinct[1])));
        case M(GAMMA):
            return score(), (concordant - discordant) / (concordant + discordant);
        case M(SOMERS_D_PREDICTION):
            return score() / differ[0];
        case M(SOMERS_D_TRUTH):
            return score() / differ[1];
        case M(SPEARMAN):
            return spearman();
        case M(PRECISION_TOP_TENTH):
            return precision(tenth, true);
        case M(PRECISION_BOTTOM_TENTH):
            return precision(tenth, false);
        default:
            return of_classes<CODE>(CODE >= M(AWA) ? margins() : levels);
        }
    }

    template <int CODE> double by_band() {
        Confusion<true> bands(kept);
        if (CODE >= M(AWA)) bands.find_margins();
        return of_classes<CODE>(bands);
    }

    double bounds() {
        return score(), (2 * concordant / pairs - 1) + 2 * (1 - 2 * discordant / pairs);
    }

    double report() {
        Confusion<true> bands(kept);
        bands.find_margins();
#define ADD(CODE, name) +measure<M(CODE)>()
#define ADD_BAND(CODE, name) +of_classes<M(CODE)>(bands)
        return 0 MEASURES(ADD) CLASS_MEASURES(ADD_BAND);
    }

    // The mean of one group is its own value.
    double add_group() {
        double rho = spearman();
        Confusion<true> bands(kept);
        bands.find_margins();
#define KEEP(CODE, name)                                                                           \
    if (M(CODE) != M(SPEARMAN)) ::kept(measure<M(CODE)>());
#define KEEP_BAND(CODE, name) ::kept(of_classes<M(CODE)>(bands));
        MEASURES(KEEP) CLASS_MEASURES(KEEP_BAND) return rho + plain_ccc(&kept.sums);
    }

    // The skill over the best constant, on an ordinal scale.
    template <int CODE> double skill() {
        const plain_sums &s = kept.sums;
        double model = measure<CODE>(), most = 0, occurring = 0, through = 0, median = 0,
               distance = 0;
        if (CODE == M(RMSE)) {
            double level = (int)(s.x / n + 0.5);
            return 1 - model / sqrt((s.xx - 2 * level * s.x) / n + level * level);
        }
        for (const Level &level : kept.by_level) {
            most = std::max(most, level.n), occurring += level.n > 0;
            through += level.n, median += 2 * through < n;
        }
        for (size_t i = 0; CODE == M(MAE) && i < kept.levels; i++) {
            distance += kept.by_level[i].n * fabs((int)i - median);
        }
        double chance = CODE == M(UAR) ? 1 / occurring : most / n;
        return CODE == M(MAE) ? 1 - model * n / distance : (model - chance) / (1 - chance);
    }
};

#include "plain_intervals.h"

} // namespace

#define BY_NAME(CODE, name) READ(M(CODE), Reader(state).measure<M(CODE)>())
#define BY_BAND(CODE, name) READ(M(BAND_##CODE), Reader(state).by_band<M(CODE)>())
#define UPPER_END(CODE, name) READ(INTERVAL + M(CODE), upper_end<M(CODE)>(state, blocks))
#define SKILL(CODE) READ(CHANCE + M(CODE), Reader(state).skill<M(CODE)>())

JOB(read_plain) {
    Kept state(job);
    Blocks blocks(state);
    // So that the compiler reads the state afresh in every pass.
    __asm__ volatile("" : : "r"(&state), "r"(&blocks) : "memory");
    double answer = NAN;
    switch (job->parameter) {
        MEASURES(BY_NAME)
        CLASS_MEASURES(BY_BAND)
        INTERVALS(UPPER_END)
        CHANCES(SKILL)
        READ(BOUNDS, Reader(state).bounds())
        READ(PRECISION, Reader(state).precision(PICKED, true))
        READ(REPORT, Reader(state).report())
        READ(GROUPS, Reader(state).add_group())
    }
    return answer;
}

// It keeps nothing for each item, and nothing for chance levels.
JOB(questionnaire_plain) {
    uint8_t *truth = job_answers(job), *prediction = truth + job->n;
    auto band = [](int total) { return std::min(total / 5, 4); };
    double answer = NAN, n = job->n, subjects = n / PHQ9_ITEMS;
    TIMED {
        int hits = 0, distance = 0, total_distance = 0, band_hits = 0;
        for (size_t first = 0; first < job->n; first += PHQ9_ITEMS) {
            int x = 0, y = 0;
            for (size_t i = first; i < first + PHQ9_ITEMS; i++) {
                x += truth[i], y += prediction[i];
                hits += truth[i] == prediction[i], distance += abs(truth[i] - prediction[i]);
            }
            total_distance += abs(x - y), band_hits += band(x) == band(y);
        }
        answer = kept(hits / n + 2 - (distance + total_distance) / (3 * n) + band_hits / subjects);
    }
    free(truth);
    return answer;
}
