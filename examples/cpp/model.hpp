// Stands in for the video decoder, the model and the annotations of an affect server.
#ifndef MODEL_HPP
#define MODEL_HPP

#include <array>
#include <cmath>
#include <cstdint>
#include <random>

enum Dimension : size_t { arousal, valence, dimensions };

constexpr size_t frames_per_batch = 25;
constexpr uint64_t milliseconds_per_frame = 40;

/// One second of a stream. Each tensor runs arousal, valence, arousal, valence, and so on.
struct Batch {
    uint64_t start_time;
    std::array<float, frames_per_batch * dimensions> truth, output;
};

/// The same on every run. After 30 s, stream 17's arousal freezes and stream 42's valence is NaN.
inline Batch infer(size_t stream, size_t second) {
    std::minstd_rand random(static_cast<uint32_t>(1 + stream * 1000 + second));
    Batch batch = {second * 1000, {}, {}};
    for (size_t i = 0; i < batch.truth.size(); i++) {
        const size_t frame = second * frames_per_batch + i / dimensions, dimension = i % dimensions;
        const double truth = 0.7 * std::sin(double(frame) / 30 + double(stream + dimension));
        const double noise = double(random() % 2001) / 1000 - 1;
        batch.truth[i] = float(truth);
        batch.output[i] = float(0.9 * truth + (dimension == arousal ? 0.15 : 0.25) * noise);
        if (second >= 30 && stream == 17 && dimension == arousal) batch.output[i] = 0.25f;
        if (second >= 30 && stream == 42 && dimension == valence) batch.output[i] = NAN;
    }
    return batch;
}

#endif
