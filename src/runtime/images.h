/* The images of the executable and the shared libraries that are loaded. */
#pragma once

#include "runtime/base.h"

/* Visits those that have device code which this runtime can read. None comes or goes meanwhile. */
void images_for_each(void (*visit)(HdImage *, void *context), void *context);
