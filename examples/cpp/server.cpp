// An affect-recognition server: worker threads run a model on 200 streams and score it, while a
// metrics thread scrapes. A worker waits for a scrape rather than lose a sample.
// Alarms go to standard error, and the last scrape's Prometheus text to standard output.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <mutex>
#include <thread>

#include <ordeval.hpp>

#include "model.hpp"

namespace {

constexpr size_t stream_count = 200, worker_count = 4, seconds = 60;
constexpr const char *dimension_names[dimensions] = {"arousal", "valence"};

constexpr auto whole = ordeval::Config::continuous(-1, 1, 32);
constexpr auto last_ten_seconds = whole.with_window(250);

[[noreturn]] void fail(const char *reason) {
    std::fprintf(stderr, "server: %s\n", reason);
    std::_Exit(EXIT_FAILURE);
}

void require(ordeval::Status status) {
    if (!status) fail(status.name());
}

template <class T> T require(ordeval::Result<T> result) {
    require(result.status());
    return *std::move(result);
}

/// The scores of one dimension of one stream.
struct Scores {
    ordeval::Evaluator session = require(ordeval::Evaluator::make(whole));
    ordeval::Monitor recent = require(ordeval::Monitor::make(last_ten_seconds));
};

/// ordeval has no locks, and its objects share nothing, so one mutex a stream is all it takes.
class Stream {
  public:
    void score(size_t id, const Batch &batch) {
        const std::lock_guard lock(mutex_);
        for (size_t dimension : {arousal, valence}) {
            auto &[session, recent] = scores_[dimension];
            require(session.push_many(ordeval::Column(batch.truth, dimensions, dimension),
                                      ordeval::Column(batch.output, dimensions, dimension)));
            for (size_t frame = 0; frame < frames_per_batch; frame++) {
                const size_t i = frame * dimensions + dimension;
                // A bad sample is counted and raises an alarm, so its status needs no handling.
                recent.push(batch.start_time + frame * milliseconds_per_frame, batch.truth[i],
                            batch.output[i]);
            }
            while (const auto event = recent.poll()) {
                std::fprintf(stderr, "%5.1f s  stream %zu %s  %s: %s\n", double(event->time) / 1000,
                             id, dimension_names[dimension], event->raised ? "raised" : "cleared",
                             require(recent.rule_name(event->rule)).text);
            }
        }
    }

    /// A copy holds the lock for less time than reading every measure would.
    Scores copy(size_t dimension) const {
        const std::lock_guard lock(mutex_);
        return scores_[dimension];
    }

  private:
    mutable std::mutex mutex_;
    std::array<Scores, dimensions> scores_;
};

/// Each stream's window, and for each dimension all the sessions merged.
std::string scrape(const std::vector<Stream> &streams) {
    // Instances point to their evaluators and labels, so these vectors must not grow.
    std::vector<ordeval::Monitor> windows(streams.size() * dimensions);
    std::vector<std::array<ordeval::Label, 2>> labels(windows.size() + dimensions);
    std::vector<std::string> ids(streams.size());
    std::array<ordeval::Totals, dimensions> overall;
    for (size_t id = 0; id < streams.size(); id++) ids[id] = std::to_string(id);

    std::vector<ordeval::Instance> instances;
    const auto add = [&](const auto &source, size_t dimension, const char *stream) {
        auto &own = labels[instances.size()];
        own = {{{"dimension", dimension_names[dimension]}, {"stream", stream}}};
        instances.push_back(ordeval::instance(source, own));
    };
    for (size_t dimension : {arousal, valence}) {
        require(overall[dimension].init(whole));
        for (size_t id = 0; id < streams.size(); id++) {
            Scores scores = streams[id].copy(dimension);
            require(overall[dimension].merge(scores.session));
            auto &window = windows[id * dimensions + dimension] = std::move(scores.recent);
            add(window.evaluator(), dimension, ids[id].c_str());
        }
        add(overall[dimension], dimension, "all");
    }
    return require(ordeval::prometheus(instances));
}

void serve(Model &model) {
    std::vector<Stream> streams(stream_count);
    std::vector<std::future<void>> workers;
    for (size_t worker = 0; worker < worker_count; worker++) {
        workers.push_back(std::async(std::launch::async, [&, worker] {
            for (size_t second = 0; second < seconds; second++) {
                for (size_t id = worker; id < stream_count; id += worker_count) {
                    streams[id].score(id, model.infer(id, second));
                }
            }
        }));
    }

    // A real server would scrape for each request to /metrics.
    std::atomic<bool> is_serving = true;
    std::thread metrics([&] {
        do {
            scrape(streams);
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        } while (is_serving);
    });
    for (auto &worker : workers) worker.wait();
    is_serving = false;
    metrics.join();

    for (auto &worker : workers) worker.get(); // Throws whatever the model threw.
    std::fputs(scrape(streams).c_str(), stdout);
}

} // namespace

int main(int count, char **arguments) try {
    if (count != 2) fail("usage: server MODEL.onnx");
    Model model(arguments[1]);
    serve(model);
} catch (const std::exception &error) {
    fail(error.what());
}
