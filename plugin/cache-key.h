/* Making the plugin a part of the key of lld's ThinLTO cache. */
#ifndef GCN_PLUGIN_CACHE_KEY_H
#define GCN_PLUGIN_CACHE_KEY_H

/* Adds -gcn-cache-key. */
void add_cache_key_option(void);
/* Has the file of a library of rules count too. The path must last. */
void add_to_cache_key(const char *library);

#endif
