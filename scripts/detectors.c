/* The monitors that compare-detectors.py runs, so that it need not repeat the header's structs. */
#include "check.h"

/* Sets up a monitor and starts its fit. Unless `recent` is 0, it also watches that many errors. */
void start(void *memory, size_t size, uint32_t window, uint32_t recent) {
    ordeval_config config = ORDEVAL_CONFIG_CONTINUOUS(-4, 4, 64, 0, window, ORDEVAL_NO_RANKS);
    ordeval_monitor_options options = {.check_every = recent ? 1 : 0, .recent = recent};
    ordeval_rule rmse = {.subject = ORDEVAL_SIGNAL_RECENT_RMSE};
    ordeval_rule bias = {.subject = ORDEVAL_SIGNAL_RECENT_BIAS, .trigger = ORDEVAL_TRIGGER_BEYOND};
    ordeval_monitor *monitor;
    CHECK_OK(ordeval_monitor_init(memory, size, &config, &options, &monitor));
    if (recent) {
        CHECK_OK(ordeval_monitor_add_rule(monitor, &rmse));
        CHECK_OK(ordeval_monitor_add_rule(monitor, &bias));
    }
    CHECK_OK(ordeval_monitor_start_fit(monitor));
}

/* The peers get no margin either. */
void finish(ordeval_monitor *monitor) {
    uint32_t fitted;
    CHECK_OK(ordeval_monitor_finish_fit(monitor, 0, &fitted));
    CHECK_OK(ordeval_monitor_reset(monitor));
}

/* Whether the sample raises an alarm. */
int alarms(ordeval_monitor *monitor, float truth, float prediction) {
    ordeval_event event;
    int raised = 0;
    CHECK_OK(ordeval_monitor_push(monitor, 0, truth, prediction));
    while (ordeval_monitor_poll(monitor, &event) == ORDEVAL_OK) raised |= event.raised;
    return raised;
}
