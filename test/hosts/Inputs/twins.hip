#define EXPORT __global__
#define GLOBAL
extern "C" {
#include "twins.inc"
}
