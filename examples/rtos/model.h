/* The toy int8 model, under TensorFlow Lite Micro. */
#ifndef MODEL_H
#define MODEL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

bool model_start(void);
/* Gives arousal and valence, or NaN if the model fails, which a monitor counts and alarms on. */
void model_run(const int8_t *features, float *affect);

#ifdef __cplusplus
}
#endif

#endif
