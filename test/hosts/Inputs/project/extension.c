/* A library that needs a symbol of the plugin, and so brings it into any host that loads this. */
void llvmGetPassPluginInfo(void);

void (*const needed)(void) = llvmGetPassPluginInfo;
