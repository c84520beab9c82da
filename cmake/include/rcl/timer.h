// rclgo calls rcl_timer_init, which Jazzy deprecated and Kilted dropped. scripts/ros-cgo-env
// puts this header ahead of rcl's own, to supply that function through its successor.
#pragma once

#include_next <rcl/timer.h>
#include <rcl/version.h>

#if RCL_VERSION_MAJOR >= 9  // Jazzy
static inline rcl_ret_t start_timer_for_rclgo(rcl_timer_t *timer, rcl_clock_t *clock, rcl_context_t *context, int64_t period,
                                              const rcl_timer_callback_t callback, rcl_allocator_t allocator) {
  return rcl_timer_init2(timer, clock, context, period, callback, allocator, /*autostart=*/true);
}
#define rcl_timer_init start_timer_for_rclgo
#endif
