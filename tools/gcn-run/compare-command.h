/* `gcn-run --compare A.o B.o`: runs every function of two objects against each other. */
#ifndef GCN_RUN_COMPARE_COMMAND_H
#define GCN_RUN_COMPARE_COMMAND_H

/* Returns the exit code. */
int compare_command(char **argv);

#endif
