#include "model.h"

#include <algorithm>
#include <cmath>
#include <new>

#include "tensorflow/lite/micro/kernels/micro_ops.h"
#include "tensorflow/lite/micro/micro_error_reporter.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"

#include "model_tflite.h"

static tflite::MicroInterpreter *interpreter;

/// An object that is never destroyed, since firmware never exits.
template <class T, class... Arguments> static T *lasting(Arguments &&...arguments) {
    alignas(T) static char memory[sizeof(T)];
    return new (memory) T(arguments...);
}

bool model_start() {
    alignas(16) static uint8_t arena[2048];
    auto *operators = lasting<tflite::MicroMutableOpResolver<1>>();
    operators->AddBuiltin(tflite::BuiltinOperator_FULLY_CONNECTED,
                          tflite::ops::micro::Register_FULLY_CONNECTED(), 4);
    interpreter = lasting<tflite::MicroInterpreter>(tflite::GetModel(model_tflite), *operators, arena,
                                                    sizeof arena, lasting<tflite::MicroErrorReporter>());
    return interpreter->AllocateTensors() == kTfLiteOk;
}

void model_run(const int8_t *features, float *affect) {
    const TfLiteTensor &input = *interpreter->input(0), &output = *interpreter->output(0);
    std::copy_n(features, input.bytes, input.data.int8);
    const float scale = interpreter->Invoke() == kTfLiteOk ? output.params.scale : NAN;
    for (size_t i = 0; i < output.bytes; i++) {
        affect[i] = scale * float(output.data.int8[i] - output.params.zero_point);
    }
}
