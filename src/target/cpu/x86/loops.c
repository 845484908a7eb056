#include "target/cpu/x86/legalize.h"
void x86_tune_loops(HdFunc *fn, const HdOptOptions *options)
{
    (void)fn, (void)options;
}
