// The C++ forms of moments, slices, monitors, questionnaires, groups and totals.
#include "check.hpp"

using namespace ordeval;

template <class T> static void arrays() {
    const std::vector<T> truth = {0, 0, 1, 1, 2, 2}, shorter = {0};
    const T prediction[] = {0, 1, 0, 2, 2, 2};
    auto scratch = slice::make_scratch(6);
    CHECK_NEAR(*slice::spearman(truth, prediction, scratch), 0.7100469468046933, 1e-15);
    CHECK_NEAR(*slice::kendall_tau_b(truth, prediction, scratch), 0.6092717958449425, 1e-15);
    CHECK_NEAR(*slice::kendall_tau_a(truth, prediction, scratch), 7.0 / 15, 1e-15);
    CHECK_NEAR(slice::correlations(truth, prediction, scratch)->kendall_tau_a, 7.0 / 15, 1e-15);
    CHECK_NEAR(*slice::precision_at_k(truth, prediction, {3, 0, 0, 0}, scratch), 2.0 / 3, 1e-15);
    CHECK_STATUS(slice::spearman(truth, shorter, scratch), ORDEVAL_UNEQUAL_LENGTHS);
    CHECK_STATUS(slice::spearman(truth, prediction, {scratch.data(), 1}), ORDEVAL_SHORT_BUFFER);
    const auto moved = std::move(scratch);
    CHECK(moved.size() == slice::scratch_words(6) && scratch.size() == 0);

    Moments moments, rest;
    const T x[] = {1, 2, 3}, y[] = {1, 3, 2};
    CHECK_OK(moments.push_many(x, y));
    CHECK_OK(rest.push(T{4}, T{7}));
    CHECK_STATUS(rest.push(NAN, 0), ORDEVAL_TRUTH_NAN);
    CHECK_OK(moments.merge(rest));
    CHECK(*moments.count() == 4 && moments.counters()->bad_truth == 1);
    CHECK_NEAR(*moments.mse(), 2.75, 1e-14);
    CHECK_NEAR(*moments.rmse(), sqrt(2.75), 1e-14);
    CHECK_NEAR(*moments.mae(), 1.25, 1e-14);
    CHECK_NEAR(*moments.bias(), 0.75, 1e-14);
    CHECK_NEAR(*moments.truth_mean(), 2.5, 1e-14);
    CHECK_NEAR(*moments.prediction_mean(), 3.25, 1e-14);
    CHECK_NEAR(*moments.truth_variance(), 1.25, 1e-14);
    CHECK_NEAR(*moments.prediction_variance(), 5.1875, 1e-14);
    CHECK_NEAR(*moments.pearson(), 2.125 / sqrt(1.25 * 5.1875), 1e-14);
    CHECK_NEAR(*moments.ccc(), 4.25 / 7, 1e-14);
    CHECK_NEAR(*moments.ccc_as(ORDEVAL_CCC_VARIANT_LIN), 4.25 / 7, 1e-14);
    CHECK_OK(moments.reset());
    CHECK_STATUS(moments.mse(), ORDEVAL_NO_SAMPLES);
}

constexpr Config windowed = Config::ordinal(0, 24).with_window(50);
constexpr MonitorOptions late = [] {
    MonitorOptions options = {};
    options.pending = options.slices = 8;
    options.slice_ticks = 10;
    return options;
}();

template <class M> static void monitors() {
    M monitor = *M::make(windowed, late);
    const EvaluatorView view = monitor.evaluator();
    CHECK_OK(monitor.predict(0, 5));
    CHECK(*monitor.label(0, 4) == 5 && *view.rmse() == 1);
    CHECK_STATUS(monitor.label(0, 4), ORDEVAL_DUPLICATE_LABEL);
    CHECK_OK(monitor.tick(20));
    CHECK(*monitor.label_interval(0, 10, 4) == 5);
    CHECK(*monitor.read(ORDEVAL_SIGNAL_SILENCE) == 20 && *monitor.read(ORDEVAL_MEASURE_BIAS) == 1);
    CHECK(monitor.counters()->scored == 2 && monitor.options()->pending == 8);

    Rule rule = {};
    rule.subject = ORDEVAL_MEASURE_MAE;
    rule.threshold = 9;
    CHECK_OK(monitor.set_rules({rule}));
    CHECK_OK(monitor.add_rule(rule));
    rule.threshold = 2;
    CHECK_OK(monitor.set_rule(1, rule));
    CHECK(*monitor.rule_count() == 2 && monitor.rule(1)->threshold == 2);

    M copy = monitor;
    for (int time = 20; time < 80; time++) CHECK_OK(copy.push(time, 0, 3));
    const auto event = copy.poll();
    CHECK(event && event->rule == 1 && event->raised);
    CHECK(*copy.read(event->subject) == 3);
    CHECK(*copy.raised() == 2 && copy.verdict(1)->value == 3);
    CHECK_STATUS(monitor.poll(), ORDEVAL_NO_EVENT);

    CHECK_OK(monitor.load(80, *copy.evaluator().snapshot()));
    CHECK(*view.count() == 50 && *view.mae() == 3);

    const std::vector<uint8_t> saved = *copy.save();
    CHECK(saved.size() <= monitor_saved_max_size(windowed, late));
    CHECK_OK(monitor.load(0, saved));
    CHECK(*monitor.raised() == 2 && monitor.counters()->scored == 62);
    auto saver = *copy.save_begin();
    std::vector<uint8_t> chunks(saver.length);
    CHECK(*copy.save_next(saver, {chunks.data(), 9}) == 9);
    CHECK(*copy.save_next(saver, {chunks.data() + 9, chunks.size() - 9}) && chunks == saved);

    CHECK(std::string(copy.rule_name(1)->text) == "mae>2");
    CHECK(std::string(subject_name(event->subject)) == "mae");
    const Label labels[] = {{"model", "v3"}};
    const std::string text = *monitor_prometheus({instance(copy, labels)});
    CHECK(text.find("ordeval_alarm{model=\"v3\",rule=\"mae>2\",rule_index=\"1\"} 1\n") != text.npos);
    CHECK_OK(monitor.skip(1));
    CHECK_OK(monitor.relearn());
    CHECK_OK(monitor.set_basic_rule(0, rule));
    CHECK(monitor.counters()->unreadable == 1 && monitor.rule(0)->threshold == 2);

    CHECK_OK(copy.reset());
    CHECK_OK(copy.start_fit());
    for (int time = 0; time < 1000; time++) CHECK_OK(copy.push(time, 0, 3 + time % 7));
    CHECK(*copy.finish_fit() == 3 && copy.rule(1)->threshold > 6);
    CHECK_OK(monitor.set_reference(*copy.reference()));
    const M empty;
    CHECK(!empty.evaluator().count());
}

static void questionnaires() {
    CHECK_STATUS(Questionnaire::make(0), ORDEVAL_INVALID_ARGUMENT);
    CHECK(*Questionnaire::make(ORDEVAL_FORM_BDI)->parse_answer(15, "1b") == (1 | ORDEVAL_ANSWER_B));

    Questionnaire form = *Questionnaire::make({{0, 3, 0}, {0, 3, 0}}, {0, 3});
    CHECK_OK(form.push({0, 3}, {0, 2}));
    CHECK_STATUS(form.push({0, 3}, {1}), ORDEVAL_UNEQUAL_LENGTHS);
    CHECK_STATUS(form.push({0, 4}, {0, 2}), ORDEVAL_UNKNOWN_ANSWER);
    CHECK_OK(form.merge(Questionnaire(form)));
    CHECK(*form.count() == 2 && form.counters()->bad_truth == 2);
    CHECK(form.scores()->ahr == 0.5 && form.scores()->dchr == 0);
    CHECK(form.item_scores(0)->hit_rate == 1 && form.random_scores()->ahr == 0.25);
    CHECK(form.constant_scores(1)->ahr == 0 && form.fixed_scores({1, 3})->ahr == 0.5);
    CHECK(form.best_constant_scores()->ahr == 1);
    CHECK_OK(form.reset());
    CHECK_STATUS(form.scores(), ORDEVAL_NO_SAMPLES);
}

template <class Fleet> static void has_errors_of_1_1_and_4(const Fleet &fleet) {
    CHECK(*fleet.pooled(ORDEVAL_MEASURE_MAE) == 2 && fleet.mean(ORDEVAL_MEASURE_MAE)->value == 2.5);
    CHECK(*fleet.within(ORDEVAL_MEASURE_RMSE) == 0 && fleet.counters()->bad_truth == 1);
}

static void fleets() {
    Evaluator first = *Evaluator::make(Config::phq8()), second = first;
    CHECK_STATUS(first.push_many({1.f, 2.f, NAN}, {2.f, 3.f, 4.f}), ORDEVAL_SOME_REFUSED);
    CHECK_OK(second.push(0, 4));
    Moments third;
    CHECK_OK(third.push(0, 4));

    Groups groups;
    CHECK_OK(groups.add(first));
    CHECK_OK(groups.add(third));
    CHECK(*groups.count() == 2);
    has_errors_of_1_1_and_4(groups);

    Totals totals = *Totals::make(Config::phq8());
    CHECK_OK(totals.merge(first));
    CHECK_OK(totals.merge_snapshot(*second.snapshot()));
    CHECK(*totals.count() == 3 && *totals.devices() == 2 && totals.report()->count == 3);
    has_errors_of_1_1_and_4(totals);
    CHECK(totals.kendall_bounds()->low == *totals.pooled(ORDEVAL_MEASURE_KENDALL_TAU_B));

    const Label one[] = {{"device", "a"}}, all[] = {{"device", "all"}};
    const Instance instances[] = {instance(first, one), instance(totals, all)};
    const std::string text = *prometheus(instances);
    CHECK(text.find("ordeval_mae{device=\"a\"} 1") != text.npos && text.back() == '\n');
    CHECK(text.find("ordeval_mae{device=\"all\"} 2") != text.npos);
    char small[8];
    CHECK_STATUS(prometheus(instances, small), ORDEVAL_SHORT_BUFFER);
    CHECK_STATUS(prometheus({instance(first), instance(second)}), ORDEVAL_INVALID_LABEL);
}

static void inboxes() {
    Inbox<2, 2> inbox;
    std::vector<Monitor> monitors(2, *Monitor::make(windowed, late));
    StaticEvaluator<windowed.size()> evaluators[2];
    CHECK_STATUS(inbox.put(0, {1, 2}), ORDEVAL_NOT_INITIALISED);
    CHECK_OK(inbox.init());
    CHECK_STATUS(inbox.put(0, {1}), ORDEVAL_UNEQUAL_LENGTHS);
    CHECK_STATUS(inbox.put(0, {1}, {1, 2}), ORDEVAL_UNEQUAL_LENGTHS);
    CHECK_OK(inbox.put(0, {1, 2}));
    CHECK_OK(inbox.put(1, {1, 2}, {2, 5}));
    CHECK_STATUS(inbox.put(2, {1, 2}), ORDEVAL_FULL);

    CHECK(inbox.drain(monitors, 1)->frames == 1 && *inbox.lost() == 1);
    CHECK(*monitors[1].label(0, 3) == 2 && *monitors[1].read(ORDEVAL_SIGNAL_LOST) == 1);
    monitors.pop_back();
    CHECK_STATUS(inbox.drain(monitors), ORDEVAL_UNEQUAL_LENGTHS);
    CHECK_STATUS(inbox.drain(evaluators), ORDEVAL_NOT_INITIALISED);
    for (auto &evaluator : evaluators) CHECK_OK(evaluator.init(windowed));
    CHECK(inbox.drain(evaluators)->frames == 1 && *evaluators[1].mae() == 3);
}

int main() {
    arrays<float>();
    arrays<double>();
    CHECK(monitor_size(windowed, late) == ordeval_monitor_size(&windowed, &late));
    CHECK(totals_size(windowed) == ordeval_totals_size(&windowed));
    monitors<Monitor>();
    monitors<StaticMonitor<monitor_size(windowed, late)>>();
    inboxes();
    questionnaires();
    fleets();
}
