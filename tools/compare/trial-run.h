/* Runs a trial: launches it, watches each step, and says how it ended. */
#ifndef GCN_COMPARE_TRIAL_RUN_H
#define GCN_COMPARE_TRIAL_RUN_H

#include "trial.h"

void trial_run(struct trial *trial, const struct subject *subject, const struct inputs *inputs,
               struct conditions conditions);
void trial_clear(struct trial *trial);

#endif
