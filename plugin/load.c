/* What happens when a host opens the library. Hosts that use -load or LLVMLoadLibraryPermanently
 * call nothing in it, so all the work starts here. */
#include "plugin/cache-key.h"
#include "plugin/host-checks.h"
#include "plugin/options.h"
#include "plugin/pipeline.h"

__attribute__((constructor)) static void load(void) {
  check_host();
  add_options();
  add_cache_key_option();
  register_passes();
  MIROnPipeline(place_passes);
}
