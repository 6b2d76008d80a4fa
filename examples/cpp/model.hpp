// The toy model under ONNX Runtime. Its recording stands in for the sensors and the annotations.
#ifndef MODEL_HPP
#define MODEL_HPP

#include <array>
#include <cmath>
#include <cstdint>

#include <onnxruntime_cxx_api.h>

#include "recording.h"

enum Dimension : size_t { arousal, valence, dimensions };

constexpr size_t frames_per_batch = 25;
constexpr uint64_t milliseconds_per_frame = 40;

/// One second of a stream. Each tensor runs arousal, valence, arousal, valence, and so on.
struct Batch {
    uint64_t start_time;
    std::array<float, frames_per_batch * dimensions> truth, output;
};

/// Any number of threads may share one. A failure throws `Ort::Exception`.
class Model {
  public:
    explicit Model(const char *path) : session_(environment_, path, options()) {}

    /// After 30 s, stream 17's arousal freezes and stream 42's valence is NaN.
    Batch infer(size_t stream, size_t second) {
        Batch batch = {second * 1000, {}, {}};
        std::array<float, frames_per_batch * FEATURES> features;
        for (size_t frame = 0; frame < frames_per_batch; frame++) {
            const size_t played = 7 * stream + second * frames_per_batch + frame;
            const auto &[sensed, felt] = recording[played % RECORDED_FRAMES];
            for (size_t i = 0; i < FEATURES; i++) {
                features[frame * FEATURES + i] = sensed[i] * RECORDED_STEP;
            }
            for (size_t i = 0; i < dimensions; i++) {
                batch.truth[frame * dimensions + i] = felt[i] * RECORDED_STEP;
            }
        }

        const char *input_name = "features", *output_name = "affect";
        Ort::Value input = tensor(features), output = tensor(batch.output);
        session_.Run(Ort::RunOptions(nullptr), &input_name, &input, 1, &output_name, &output, 1);

        for (size_t i = 0; second >= 30 && i < batch.output.size(); i += dimensions) {
            if (stream == 17) batch.output[i + arousal] = 0.25f;
            if (stream == 42) batch.output[i + valence] = NAN;
        }
        return batch;
    }

  private:
    /// The server's workers are all the threads that the model needs.
    static Ort::SessionOptions options() {
        Ort::SessionOptions options;
        options.SetIntraOpNumThreads(1);
        return options;
    }

    /// A view of `values`, with a row for each frame.
    template <size_t size> Ort::Value tensor(std::array<float, size> &values) const {
        const int64_t shape[] = {frames_per_batch, size / frames_per_batch};
        return Ort::Value::CreateTensor(memory_, values.data(), size, shape, 2);
    }

    Ort::Env environment_;
    Ort::MemoryInfo memory_ = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
    Ort::Session session_;
};

#endif
