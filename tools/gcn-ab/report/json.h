/* The report for programs. docs/gcn-ab-json.md describes the format. */
#ifndef GCN_AB_JSON_H
#define GCN_AB_JSON_H

#include "report/summary.h"

#include <jansson.h>

/* With with_listings, each function also has its packed listings, for the HTML page. */
char *json_report(const struct summary *summary, bool with_listings);

/* A JSON string, with U+FFFD for bytes that are not UTF-8; null for NULL. */
json_t *text_as_json(const char *text);

#endif
