#define IS_HASHED(i) false
#define SLOTS(i) 1
#define IS_UNSUPPORTED(m) (strstr((m)->fault, "unknown") || strstr((m)->fault, "not modelled"))
#define IS_ILLEGAL(m) false
