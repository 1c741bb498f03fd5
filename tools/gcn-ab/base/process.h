/* Child processes, with a time limit and without temporary files.
 *
 * A child's streams are anonymous memory files, which vanish however gcn-ab ends. Each child leads
 * a process group, so that ending it also ends whatever a wrapper script has started. */
#ifndef GCN_AB_PROCESS_H
#define GCN_AB_PROCESS_H

#include "base/failure.h"

#include <stdbool.h>

/* A fourth stream, for tools that need a second input or output file. */
#define PROCESS_EXTRA_FD 3
#define PROCESS_EXTRA_PATH "/dev/fd/3"
/* A fifth, for a third input. */
#define PROCESS_LAST_FD 4
#define PROCESS_LAST_PATH "/dev/fd/4"

struct process {
  GBytes *input; /* borrowed, like the next two; null for an empty stream */
  GBytes *extra_input;
  GBytes *last_input;

  /* The results. Each buffer is followed by a zero byte. */
  GBytes *output;
  GBytes *errors;
  GBytes *extra_output;
  int exit_status; /* -1 unless the child exited by itself */
  int signal;
  bool timed_out;
  char *start_error;
};

void process_clear(struct process *process);
#define SCOPED_PROCESS __attribute__((cleanup(process_clear))) struct process

/* Sets the limits, and makes an interrupt end all children before it ends gcn-ab. */
void process_set_up(int jobs, double timeout_seconds);

/* Runs a program without a shell, once fewer than `jobs` are running. Returns whether it exited
 * with 0. */
bool process_run(struct process *process, const GPtrArray *command);

/* Runs a function in a forked child, where a crash or a hang is contained. */
bool process_call(struct process *process, int (*function)(const void *), const void *argument);

/* A forked child would wait for ever on a lock that another thread held inside LLVM at the fork.
 * Threads bracket their calls into LLVM with these two. */
void process_block_forks(void);
void process_allow_forks(void);

/* Says why a process failed, with the start of what it printed. Takes ownership of command_line. */
struct failure *process_failure(const struct process *process, const char *program,
                                char *command_line);

/* Adds the warnings that a process printed, each once. */
void process_add_warnings(GPtrArray *warnings, const struct process *process);

/* One of a process's result buffers, as a string. */
const char *process_text(GBytes *stream);

#endif
