#include "base/process.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAM_COUNT = PROCESS_LAST_FD + 1, CAUSE_LINES = 6, CAUSE_LINE_LENGTH = 400 };
enum { MOST_WARNINGS = 100 };

struct child {
  struct process *process;
  int streams[STREAM_COUNT];
  GPid pid;
  bool ended;
};

static double time_limit;
static sigset_t interrupts;
static GRWLock fork_lock;
static GMutex children_lock; /* held from a child's start until it is in `children` */
static GHashTable *children;
static GAsyncQueue *free_slots; /* one token for each further program that may start */

/* Keeps children_lock, so that no child starts and no thread reports a killed child as a crash. */
static void *end_on_interrupt(void *unused) {
  (void)unused;
  int number;
  sigwait(&interrupts, &number);
  g_mutex_lock(&children_lock);
  GList *pids = g_hash_table_get_keys(children);
  for (GList *pid = pids; pid; pid = pid->next)
    kill(-GPOINTER_TO_INT(pid->data), SIGKILL);
  for (GList *pid = pids; pid; pid = pid->next)
    waitpid(GPOINTER_TO_INT(pid->data), NULL, 0);
  /* Dying of the signal tells a calling shell to stop its script too. */
  signal(number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &interrupts, NULL);
  raise(number);
  return NULL;
}

void process_set_up(int jobs, double timeout_seconds) {
  time_limit = timeout_seconds;
  children = g_hash_table_new(NULL, NULL);
  free_slots = g_async_queue_new();
  for (int slot = 0; slot < jobs; slot++)
    g_async_queue_push(free_slots, &free_slots);
  /* Each child takes seven descriptors, so the usual soft limit is too low for a large machine. */
  struct rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = MAX(files.rlim_cur, MIN(files.rlim_max, (rlim_t)jobs * 32));
  setrlimit(RLIMIT_NOFILE, &files);
  /* A symbolised stack trace takes seconds, and the report leaves it out. */
  g_setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true);

  sigemptyset(&interrupts);
  sigaddset(&interrupts, SIGINT);
  sigaddset(&interrupts, SIGTERM);
  struct sigaction hangup;
  sigaction(SIGHUP, NULL, &hangup);
  if (hangup.sa_handler != SIG_IGN) /* as under nohup */
    sigaddset(&interrupts, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &interrupts, NULL);
  g_thread_unref(g_thread_new("interrupts", end_on_interrupt, NULL));
}

void process_block_forks(void) {
  g_rw_lock_reader_lock(&fork_lock);
}

void process_allow_forks(void) {
  g_rw_lock_reader_unlock(&fork_lock);
}

static int open_stream(GBytes *contents) {
  size_t size = 0;
  const void *data = contents ? g_bytes_get_data(contents, &size) : "";
  int file = memfd_create("gcn-ab", MFD_CLOEXEC);
  /* Above the child's own numbers, so that moving one stream into place overwrites no other. */
  int stream = file < 0 ? -1 : fcntl(file, F_DUPFD_CLOEXEC, STREAM_COUNT);
  if (stream < 0 || pwrite(stream, data, size, 0) != (ssize_t)size)
    usage_error("cannot make a file in memory: %s; try a lower -j", g_strerror(errno));
  close(file);
  return stream;
}

static GBytes *read_stream(int stream) {
  struct stat status;
  size_t size = fstat(stream, &status) == 0 ? status.st_size : 0;
  char *data = g_malloc0(size + 1);
  ssize_t length = pread(stream, data, size, 0);
  return g_bytes_new_take(data, MAX(length, 0));
}

static struct child prepare_child(struct process *process) {
  process->exit_status = -1;
  return (struct child){.process = process,
                        .streams = {open_stream(process->input), open_stream(NULL),
                                    open_stream(NULL), open_stream(process->extra_input),
                                    open_stream(process->last_input)}};
}

static void enter_child(void *unused) {
  (void)unused;
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_UNBLOCK, &interrupts, NULL);
}

static void on_child_end(GPid pid, int status, void *data) {
  (void)pid;
  struct child *child = data;
  child->ended = true;
  if (WIFEXITED(status))
    child->process->exit_status = WEXITSTATUS(status);
  else
    child->process->signal = WTERMSIG(status);
}

static gboolean on_timeout(void *data) {
  struct child *child = data;
  if (!child->ended) {
    child->process->timed_out = true;
    kill(-child->pid, SIGKILL);
  }
  return G_SOURCE_REMOVE;
}

static void wait_for_child(struct child *child) {
  g_autoptr(GMainContext) context = g_main_context_new();
  g_autoptr(GSource) end = g_child_watch_source_new(child->pid);
  g_autoptr(GSource) timeout = g_timeout_source_new((unsigned)MIN(time_limit * 1000, G_MAXINT));
  g_source_set_callback(end, G_SOURCE_FUNC(on_child_end), child, NULL);
  g_source_set_callback(timeout, on_timeout, child, NULL);
  g_source_attach(end, context);
  g_source_attach(timeout, context);
  while (!child->ended)
    g_main_context_iteration(context, true);
  g_source_destroy(timeout);

  g_mutex_lock(&children_lock);
  g_hash_table_remove(children, GINT_TO_POINTER(child->pid));
  g_mutex_unlock(&children_lock);
}

static bool finish_child(struct child *child) {
  struct process *process = child->process;
  if (!process->start_error)
    wait_for_child(child);
  process->output = read_stream(child->streams[STDOUT_FILENO]);
  process->errors = read_stream(child->streams[STDERR_FILENO]);
  process->extra_output = read_stream(child->streams[PROCESS_EXTRA_FD]);
  for (int stream = 0; stream < STREAM_COUNT; stream++)
    close(child->streams[stream]);
  return process->exit_status == 0;
}

bool process_run(struct process *process, const GPtrArray *command) {
  void *slot = g_async_queue_pop(free_slots);
  struct child child = prepare_child(process);
  g_autofree const char **argv = g_new0(const char *, command->len + 1);
  for (unsigned i = 0; i < command->len; i++)
    argv[i] = command->pdata[i];

  g_autoptr(GError) error = NULL;
  g_mutex_lock(&children_lock);
  if (g_spawn_async_with_pipes_and_fds(
          NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, enter_child, NULL,
          child.streams[STDIN_FILENO], child.streams[STDOUT_FILENO], child.streams[STDERR_FILENO],
          &child.streams[PROCESS_EXTRA_FD], (const int[]){PROCESS_EXTRA_FD, PROCESS_LAST_FD}, 2,
          &child.pid, NULL, NULL, NULL, &error))
    g_hash_table_add(children, GINT_TO_POINTER(child.pid));
  else
    process->start_error = g_strdup(error->message);
  g_mutex_unlock(&children_lock);
  bool succeeded = finish_child(&child);
  g_async_queue_push(free_slots, slot);
  return succeeded;
}

bool process_call(struct process *process, int (*function)(const void *), const void *argument) {
  struct child child = prepare_child(process);
  g_rw_lock_writer_lock(&fork_lock);
  g_mutex_lock(&children_lock);
  child.pid = fork();
  if (child.pid == 0) {
    enter_child(NULL);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
      dup2(child.streams[stream], stream);
    _exit(function(argument));
  }
  if (child.pid < 0) {
    process->start_error = g_strdup(g_strerror(errno));
  } else {
    setpgid(child.pid, child.pid); /* the group must exist before anyone kills it */
    g_hash_table_add(children, GINT_TO_POINTER(child.pid));
  }
  g_mutex_unlock(&children_lock);
  g_rw_lock_writer_unlock(&fork_lock);
  return finish_child(&child);
}

const char *process_text(GBytes *stream) {
  return g_bytes_get_size(stream) ? g_bytes_get_data(stream, NULL) : "";
}

void process_clear(struct process *process) {
  g_clear_pointer(&process->output, g_bytes_unref);
  g_clear_pointer(&process->errors, g_bytes_unref);
  g_clear_pointer(&process->extra_output, g_bytes_unref);
  g_clear_pointer(&process->start_error, g_free);
}

/* Leaves out what differs from run to run: addresses, and LLVM's stack dump but for the last pass
 * that it names. Starts at the first error, where warnings or remarks come before it. */
static void append_diagnostics(GString *cause, const char *errors) {
  g_autoptr(GRegex) address = g_regex_new(" +\\(0x[0-9a-f]{9,}\\)", G_REGEX_RAW, 0, NULL);
  g_autofree char *steady = g_regex_replace_literal(address, errors, -1, 0, "", 0, NULL);
  g_auto(GStrv) lines = g_strsplit(steady, "\n", -1);
  char **first = lines;
  while (*first && !strcasestr(*first, "error") && !strstr(*first, "Bad machine code"))
    first++;
  bool in_stack_dump = false;
  const char *pass = NULL;
  int shown = 0;
  for (char **line = *first ? first : lines; *line; line++) {
    in_stack_dump |= g_str_has_prefix(*line, "PLEASE ") || g_str_has_prefix(*line, "Stack dump");
    if (in_stack_dump && strstr(*line, "Running pass"))
      pass = strstr(*line, "Running pass");
    if (!in_stack_dump && *g_strchomp(*line) && shown++ < CAUSE_LINES)
      g_string_append_printf(cause, "\n%.*s", CAUSE_LINE_LENGTH, *line);
  }
  if (pass)
    g_string_append_printf(cause, "\n%s", pass);
}

struct failure *process_failure(const struct process *process, const char *program,
                                char *command_line) {
  g_autofree char *name = g_path_get_basename(program);
  if (process->start_error)
    return failure_new("error", g_strdup(process->start_error), command_line);
  if (process->timed_out)
    return failure_new("timeout", g_strdup_printf("%s timed out after %g s", name, time_limit),
                       command_line);
  GString *cause = g_string_new(name);
  if (process->signal)
    g_string_append_printf(cause, " crashed (%s)", g_strsignal(process->signal));
  else
    g_string_append_printf(cause, " exited with status %d", process->exit_status);
  append_diagnostics(cause, process_text(process->errors));
  return failure_new(process->signal ? "crash" : "error", g_string_free(cause, false),
                     command_line);
}

void process_add_warnings(GPtrArray *warnings, const struct process *process) {
  g_autoptr(GPtrArray) lines = text_lines(process_text(process->errors));
  for (unsigned i = 0; i < lines->len && warnings->len < MOST_WARNINGS; i++)
    if (strstr(lines->pdata[i], "warning: ") || strstr(lines->pdata[i], " is not a recognized "))
      strings_add_once(warnings, g_strchomp(lines->pdata[i]));
}
