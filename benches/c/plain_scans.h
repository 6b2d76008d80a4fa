// What the baseline for reads keeps, and its scans: of a table of counts for a whole stream, and of
// the raw samples for a window. It is C++ for std::sort and templates, which only make it faster.
#ifndef PLAIN_SCANS_H
#define PLAIN_SCANS_H

#include <algorithm>
#include <numeric>
#include <vector>

#include "plain.h"
#include "reads.h"

constexpr size_t MOST_LEVELS = 1024;

struct Level {
    double n, absolute, squared;
};

// Everything is allocated and filled before the timing starts.
struct Kept {
    const bench_job *job;
    size_t levels, n;
    bool windowed;
    const float *x, *y;
    plain_sums sums{};
    std::vector<Level> by_level;
    std::vector<uint32_t> table, band_of;
    // Scratch for a window.
    std::vector<std::pair<float, uint32_t>> sorted[2];
    std::vector<int32_t> below[2], ties[2], tree;
    std::vector<float> values;
    std::vector<double> terms;

    explicit Kept(const bench_job *job)
        : job(job), levels(job->levels), n(job->window ? job->window : job->n),
          windowed(job->window), x(job->truth + job->n - n), y(job->prediction + job->n - n),
          by_level(levels), table(windowed ? 0 : levels * levels), band_of(levels) {
        for (size_t i = 0; i < n; i++) {
            double error = (double)y[i] - x[i];
            plain_add(&sums, x[i], y[i], 1);
            Level &level = by_level[plain_level(job, x[i])];
            level = {level.n + 1, level.absolute + fabs(error), level.squared + error * error};
            if (!windowed) table[cell_of(i)]++;
        }
        for (uint32_t band = 1; band < job_bands(job); band++) {
            std::fill(band_of.begin() + job_band_start(job, band), band_of.end(), band);
        }
        size_t room = job->window + 1;
        for (int axis : {0, 1}) sorted[axis].resize(job->window);
        for (auto *scratch : {below, below + 1, ties, ties + 1, &tree}) scratch->resize(room);
        values.resize(room), terms.resize(room);
    }

    size_t cell_of(size_t i) const {
        return plain_level(job, x[i]) * levels + plain_level(job, y[i]);
    }
};

// Samples by class: a level, or a band.
template <bool BANDED> struct Confusion {
    const Kept &kept;
    size_t classes;
    uint32_t bands[4 * 4], truths[MOST_LEVELS], predictions[MOST_LEVELS], hits[MOST_LEVELS];
    const uint32_t *table;

    explicit Confusion(const Kept &kept)
        : kept(kept), classes(BANDED ? job_bands(kept.job) : kept.levels),
          table(BANDED          ? bands
                : kept.windowed ? nullptr
                                : kept.table.data()) {
        if (!BANDED) return;
        std::fill_n(bands, 4 * 4, 0);
        const uint32_t *band_of = kept.band_of.data();
        if (kept.windowed) {
            samples(
                [&](size_t i, size_t j, uint32_t) { bands[band_of[i] * classes + band_of[j]]++; });
            return;
        }
        uint32_t starts[5];
        for (uint32_t band = 0; band <= classes; band++)
            starts[band] = job_band_start(kept.job, band);
        for (size_t i = 0; i < kept.levels; i++) {
            const uint32_t *row = &kept.table[i * kept.levels];
            for (size_t band = 0; band < classes; band++) {
                bands[band_of[i] * classes + band] +=
                    std::accumulate(row + starts[band], row + starts[band + 1], 0u);
            }
        }
    }

    template <class Visit> void samples(Visit visit) const {
        for (size_t i = 0; i < kept.n; i++) {
            visit(plain_level(kept.job, kept.x[i]), plain_level(kept.job, kept.y[i]), 1);
        }
    }

    template <class Visit> void cells(Visit visit) const {
        if (!table) return samples(visit);
        for (size_t i = 0; i < classes; i++) {
            for (size_t j = 0; j < classes; j++) visit(i, j, table[i * classes + j]);
        }
    }

    // The samples at most `reach` classes out.
    double within(size_t reach) const {
        uint32_t count = 0;
        if (!table)
            samples([&](size_t i, size_t j, uint32_t) { count += i - j + reach <= 2 * reach; });
        for (size_t i = 0; table && i < classes; i++) {
            for (size_t j = i - reach; j != i + reach + 1; j++) {
                if (j < classes) count += table[i * classes + j];
            }
        }
        return count;
    }

    void find_margins() {
        std::fill_n(predictions, classes, 0);
        if (!table) {
            std::fill_n(truths, classes, 0), std::fill_n(hits, classes, 0);
            samples([&](size_t i, size_t j, uint32_t) {
                truths[i]++, predictions[j]++, hits[i] += i == j;
            });
            return;
        }
        for (size_t i = 0; i < classes; i++) {
            const uint32_t *row = table + i * classes;
            uint32_t total = 0;
            for (size_t j = 0; j < classes; j++) total += row[j], predictions[j] += row[j];
            truths[i] = total, hits[i] = row[i];
        }
    }
};

// Mid-ranks, doubled and centred, from a margin.
inline void mid_ranks(const uint32_t *margin, size_t levels, double n, double *ranks) {
    double below = 0;
    for (size_t i = 0; i < levels; below += margin[i++]) ranks[i] = 2 * below + margin[i] - n;
}

// Sorts one axis of a window, and finds how many samples lie below each one and tie with it.
inline void rank_window(Kept &kept, int axis) {
    auto &sorted = kept.sorted[axis];
    for (uint32_t i = 0; i < kept.n; i++) sorted[i] = {(axis ? kept.y : kept.x)[i], i};
    std::sort(sorted.begin(), sorted.end(), [](auto a, auto b) { return a.first < b.first; });
    for (size_t start = 0, end = 0; start < kept.n; start = end) {
        while (end < kept.n && sorted[end].first == sorted[start].first) end++;
        for (size_t at = start; at < end; at++) {
            kept.below[axis][sorted[at].second] = (int32_t)start;
            kept.ties[axis][sorted[at].second] = (int32_t)(end - start);
        }
    }
}

// Visits each sample of a ranked window with the samples of lower truth, or of higher truth if
// `falling`, whose predictions are lower and higher than its own.
template <class Visit> void sweep_window(Kept &kept, bool falling, Visit visit) {
    std::fill(kept.tree.begin(), kept.tree.end(), 0);
    auto sample = [&](size_t at) { return kept.sorted[0][falling ? kept.n - 1 - at : at].second; };
    auto prefix = [&](int32_t end) {
        int64_t sum = 0;
        for (; end > 0; end &= end - 1) sum += kept.tree[end - 1];
        return sum;
    };
    for (size_t start = 0, end; start < kept.n; start = end) {
        end = start + kept.ties[0][sample(start)];
        for (size_t at = start; at < end; at++) {
            int32_t below = kept.below[1][sample(at)];
            visit(sample(at), prefix(below), (int64_t)start - prefix(below + 1));
        }
        for (size_t at = start; at < end; at++) {
            for (size_t j = kept.below[1][sample(at)]; j < kept.n; j |= j + 1) kept.tree[j]++;
        }
    }
}

// Visits each cell with the samples of earlier rows that lie to its left and to its right.
template <class Visit> void sweep_table(const Kept &kept, Visit visit) {
    uint32_t above[MOST_LEVELS];
    std::fill_n(above, kept.levels, 0);
    int64_t all_above = 0;
    for (size_t i = 0; i < kept.levels; i++) {
        const uint32_t *row = &kept.table[i * kept.levels];
        int64_t left = 0, total = 0;
        for (size_t j = 0; j < kept.levels; j++) {
            visit(i, j, row[j], left, all_above - left - above[j]);
            left += above[j], total += row[j], above[j] += row[j];
        }
        all_above += total;
    }
}

#endif
