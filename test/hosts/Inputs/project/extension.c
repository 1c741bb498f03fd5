/* A library that links the plugin, and so stands in for it on a host's command line. */
#include <gcnpasses.h>

GCN_LIBRARY {
  GCNGetPassByName("gcn-fold-operands");
}
