#define EXPORT kernel
#define GLOBAL global
#include "twins.inc"
