/* The device's session with no interrupt, inbox or reboot. It prints the same scores. */
#include "session.h"

int main(void) {
    if (!start_model_and_monitors()) return 1;
    for (uint32_t time = 0; time < END_TIME; time++) {
        const label_frame labels = read_labels(time);
        int8_t features[FEATURES];
        float affect[OUTPUTS];
        read_sensors(time, features);
        model_run(features, affect);
        for (int i = 0; i < OUTPUTS; i++) ordeval_monitor_push(monitors[i], time, labels.values[i], affect[i]);
        if ((time + 1) % REPORT_EVERY == 0) print_scores();
    }
    return 0;
}
