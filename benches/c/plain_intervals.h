// The baseline for the upper end of a 95% interval: ordeval's formulas on plain sums, with GSL's
// quantiles and without the allowances for short or odd data. It is a part of plain_reads.cpp.

// A stream keeps its blocks as it goes. A window's are summed at the read.
struct Blocks {
    size_t count = 0;
    plain_sums sums[16];
    double tau_totals[16];

    explicit Blocks(const Kept &kept) {
        if (kept.windowed || !(kept.job->flags & ORDEVAL_INTERVALS)) return;
        // ordeval's own blocks, so that the answers can be compared.
        std::vector<size_t> ends{0};
        for (size_t next = 1; next <= kept.n;
             next = ends.back() + ends.back() / (ends.size() - 1)) {
            ends.push_back(next);
            if (ends.size() <= 16) continue;
            size_t joined = 1;
            for (size_t i = 2; i < 16; i++) {
                if (ends[i + 1] - ends[i - 1] < ends[joined + 1] - ends[joined - 1]) joined = i;
            }
            ends.erase(ends.begin() + joined);
        }
        if (ends.back() < kept.n) ends.push_back(kept.n);
        Kept so_far = kept;
        so_far.sums = {};
        std::fill(so_far.table.begin(), so_far.table.end(), 0);
        for (double before = 0; count + 1 < ends.size(); before += tau_totals[count++]) {
            size_t start = ends[count], end = ends[count + 1];
            sum(kept, start, end);
            for (size_t i = start; i < end; i++) so_far.table[kept.cell_of(i)]++;
            so_far.sums.n = end;
            tau_totals[count] = end * Reader(so_far).measure<M(KENDALL_TAU_B)>() - before;
        }
    }

    void sum(const Kept &kept, size_t start, size_t end) {
        plain_sums block{};
        for (size_t i = start; i < end; i++) plain_add(&block, kept.x[i], kept.y[i], 1);
        sums[count] = block;
    }
};

double fisher_end(double value, double variance, double quantile) {
    return tanh(atanh(value) + quantile * sqrt(variance) / (1 - value * value));
}

double student(double degrees) { return gsl_cdf_tdist_Pinv(0.975, degrees); }

// The jackknife's variance and its quantile, from each block's pseudo-value less the whole's value.
template <class Deviation>
std::pair<double, double> jackknife(const Blocks &blocks, double n, Deviation of) {
    double shares = 0, mean = 0, powers[3] = {};
    for (size_t i = 0; i < blocks.count; i++) {
        double share = blocks.sums[i].n / n, weight = share * share / (1 - share), d = of(i, share);
        shares += share * share, mean += share * d;
        powers[0] += weight, powers[1] += weight * d, powers[2] += weight * d * d;
    }
    return {powers[2] - mean * (2 * powers[1] - mean * powers[0]),
            student((int)(1 / shares - 0.5))};
}

template <int CODE> double of_sums(const Kept &kept, Blocks &blocks) {
    const plain_sums &s = kept.sums;
    if (kept.job->flags & ORDEVAL_INDEPENDENT) {
        if (CODE == M(PEARSON))
            return tanh(atanh(pearson(s)) + gsl_cdf_ugaussian_Pinv(0.975) / sqrt(s.n - 3));
        double mae = plain_mae(&s);
        return mae * exp(student(s.n - 1) * sqrt((mse(s) - mae * mae) / (s.n - 1)) / mae);
    }
    auto scaled = [](const plain_sums &s) {
        double ccc = plain_ccc(&s);
        return 0.5 * log(CODE == M(RMSE) ? mse(s) : (1 + ccc) / (1 - ccc));
    };
    if (kept.windowed) {
        for (size_t &i = blocks.count = 0; i < 15; i++)
            blocks.sum(kept, i * kept.n / 15, (i + 1) * kept.n / 15);
    }
    double all = scaled(s);
    auto [variance, t] = jackknife(blocks, s.n, [&](size_t i, double share) {
        const plain_sums &b = blocks.sums[i];
        plain_sums rest = {s.n - b.n,   s.x - b.x,   s.y - b.y, s.xx - b.xx,
                           s.yy - b.yy, s.xy - b.xy, 0};
        return (scaled(rest) - all) * (1 - 1 / share);
    });
    return CODE == M(RMSE) ? exp(all + t * sqrt(variance)) : tanh(all + t * sqrt(variance));
}

// The variance of the mean of the samples' influences.
struct Influences {
    double sum = 0, squares = 0;
    void add(double influence, double count) {
        sum += count * influence, squares += count * influence * influence;
    }
    double variance(double n) const { return (squares - sum * sum / n) / (n * n); }
};

double of_tau(Kept &kept, const Blocks &blocks) {
    Reader reader(kept);
    double tau = reader.measure<M(KENDALL_TAU_B)>(), n = reader.n;
    if (!(kept.job->flags & ORDEVAL_INDEPENDENT)) {
        auto [variance, t] = jackknife(blocks, n, [&](size_t i, double) {
            return blocks.tau_totals[i] / blocks.sums[i].n - tau;
        });
        return fisher_end(tau, variance, t);
    }
    Influences influences;
    double by_score = n / sqrt(reader.differ[0] * reader.differ[1]);
    double by_x = 0.5 * tau * n / reader.differ[0], by_y = 0.5 * tau * n / reader.differ[1];
    if (kept.windowed) {
        sweep_window(kept, false,
                     [&](size_t i, int64_t left, int64_t right) { kept.terms[i] = left - right; });
        sweep_window(kept, true, [&](size_t i, int64_t left, int64_t right) {
            double score = kept.terms[i] + right - left;
            influences.add(by_score * score + by_x * kept.ties[0][i] + by_y * kept.ties[1][i], 1);
        });
    } else {
        // A sample's balance in later rows is that in all rows, less that in earlier ones and its
        // own.
        double own = 0;
        sweep_table(kept, [&](size_t i, size_t j, uint32_t count, int64_t left, int64_t right) {
            double truths = reader.levels.truths[i];
            if (j == 0) own = -truths;
            double score = 2 * (left - right) + own + count - reader.ranks[1][j];
            own += 2 * count;
            if (count)
                influences.add(
                    by_score * score + by_x * truths + by_y * reader.levels.predictions[j], count);
        });
    }
    return fisher_end(tau, influences.variance(n), student(n - 2));
}

double of_spearman(Kept &kept) {
    Reader reader(kept);
    double rho = reader.spearman(), n = reader.n, terms[2][MOST_LEVELS];
    auto &ranks = reader.ranks;
    for (auto &axis : terms) std::fill_n(axis, kept.levels, 0);
    reader.levels.cells([&](size_t i, size_t j, uint32_t count) {
        terms[0][i] += count * ranks[1][j], terms[1][j] += count * ranks[0][i];
    });
    double root = sqrt(reader.squares[0] * reader.squares[1]);
    for (int axis : {0, 1}) {
        const uint32_t *margin = axis ? reader.levels.predictions : reader.levels.truths;
        double before = 0, by_ties = 0.5 * rho * root / reader.squares[axis];
        for (size_t i = 0; i < kept.levels; i++) {
            double own = terms[axis][i];
            terms[axis][i] = by_ties * margin[i] * margin[i] - 2 * before - own, before += own;
        }
    }
    Influences influences;
    reader.levels.cells([&](size_t i, size_t j, uint32_t count) {
        if (count) influences.add(ranks[0][i] * ranks[1][j] + terms[0][i] + terms[1][j], count);
    });
    return fisher_end(rho, influences.variance(n) * (n / root) * (n / root), student(n - 2));
}

double of_kappa(Kept &kept) {
    Reader reader(kept);
    double kappa = reader.measure<M(KAPPA_QUADRATIC)>(), n = reader.n, expected = 0;
    double terms[2][MOST_LEVELS];
    auto &of = reader.levels;
    for (int i = 0; i < (int)kept.levels; i++) {
        uint64_t of_truth = 0, of_prediction = 0;
        for (int j = 0; j < (int)kept.levels; j++) {
            uint64_t cost = (uint32_t)((i - j) * (i - j));
            of_truth += cost * of.predictions[j], of_prediction += cost * of.truths[j];
        }
        terms[0][i] = of_truth / n, terms[1][i] = of_prediction / n;
        expected += terms[0][i] * of.truths[i] / n;
    }
    Influences influences;
    of.cells([&](int i, int j, uint32_t count) {
        if (count)
            influences.add((1 - kappa) * (terms[0][i] + terms[1][j]) - (i - j) * (i - j), count);
    });
    return fisher_end(kappa, influences.variance(n) / (expected * expected),
                      student((int)(n - 2) / 3 + 1));
}

template <int CODE> double upper_end(Kept &kept, Blocks &blocks) {
    if (CODE == M(KENDALL_TAU_B)) return of_tau(kept, blocks);
    if (CODE == M(SPEARMAN)) return of_spearman(kept);
    return CODE == M(KAPPA_QUADRATIC) ? of_kappa(kept) : of_sums<CODE>(kept, blocks);
}
