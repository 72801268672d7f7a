// The whole model as one unit, so that the compiler can inline the rules into the playouts.
#include "civ.h"

#include "rules.inc"

#include "episodes.inc"
#include "messages.inc"
#include "playouts.inc"
#include "sampling.inc"
#include "tactician.inc"
