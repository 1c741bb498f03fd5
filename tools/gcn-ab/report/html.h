/* The self-contained page: page/ with the JSON report inside it. */
#ifndef GCN_AB_HTML_H
#define GCN_AB_HTML_H

#include "report/summary.h"

/* Compresses each pair's listings and their alignment. The page unpacks one on a click. */
void html_pack_listings(struct unit *unit);

char *html_page(const struct summary *summary);

#endif
