// Scores three predictions of PHQ-8 totals, and prints "tau-b 0.33".
#include <ordeval.h>

static uint64_t memory[ORDEVAL_SIZE_ORDINAL(0, 24, 0, 0, 0) / 8];

void setup() {
    Serial.begin(115200);
    while (!Serial) {}

    ordeval_config config = ordeval_config_phq8();
    ordeval_evaluator *evaluator;
    if (ordeval_init(memory, sizeof memory, &config, &evaluator) != ORDEVAL_OK) return;
    ordeval_push(evaluator, 2, 4);  // truth, prediction
    ordeval_push(evaluator, 9, 16);
    ordeval_push(evaluator, 14, 11);

    double tau;
    ordeval_status status = ordeval_kendall_tau_b(evaluator, &tau);
    Serial.print("tau-b ");
    if (status == ORDEVAL_OK) Serial.println(tau);
    else Serial.println(ordeval_status_name(status));
}

void loop() {}
