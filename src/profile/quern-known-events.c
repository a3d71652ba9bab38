#include "profile/quern-known-events.h"

#include "profile/quern-producer.h"

#define RECORDED(name_, title_, explanation_)                                                      \
    {                                                                                              \
        .name = (name_), .title = (title_), .explanation = (explanation_)                          \
    }
#define DERIVED(name_, formula_, title_, explanation_)                                             \
    {                                                                                              \
        .name = (name_), .formula = (formula_), .title = (title_), .explanation = (explanation_)   \
    }

const QuernKnownEvent quern_known_events[] = {
    RECORDED("Ir", N_("Instructions"), N_("Machine instructions executed")),
    RECORDED("Dr", N_("Data reads"), N_("Reads from memory, cached or not")),
    RECORDED("Dw", N_("Data writes"), N_("Writes to memory, cached or not")),
    RECORDED("I1mr", N_("L1 instruction misses"),
             N_("Instructions that were not in the first-level cache")),
    RECORDED("D1mr", N_("L1 read misses"),
             N_("Reads of data that was not in the first-level cache")),
    RECORDED("D1mw", N_("L1 write misses"),
             N_("Writes to data that was not in the first-level cache")),
    RECORDED("ILmr", N_("Last-level instruction misses"), N_("Instructions that were in no cache")),
    RECORDED("DLmr", N_("Last-level read misses"), N_("Reads of data that was in no cache")),
    RECORDED("DLmw", N_("Last-level write misses"), N_("Writes to data that was in no cache")),
    RECORDED("I2mr", N_("L2 instruction misses"), N_("Instructions that were in no cache")),
    RECORDED("D2mr", N_("L2 read misses"), N_("Reads of data that was in no cache")),
    RECORDED("D2mw", N_("L2 write misses"), N_("Writes to data that was in no cache")),
    RECORDED("ILdmr", N_("Instruction misses with write-back"),
             N_("Instruction misses that first had to write a changed cache line to memory")),
    RECORDED("DLdmr", N_("Read misses with write-back"),
             N_("Read misses that first had to write a changed cache line to memory")),
    RECORDED("DLdmw", N_("Write misses with write-back"),
             N_("Write misses that first had to write a changed cache line to memory")),
    RECORDED("Bc", N_("Conditional branches"), N_("Conditional branches executed, taken or not")),
    RECORDED("Bcm", N_("Mispredicted conditional branches"),
             N_("Conditional branches that the simulated predictor got wrong")),
    RECORDED("Bi", N_("Indirect branches"), N_("Jumps and calls through a pointer")),
    RECORDED("Bim", N_("Mispredicted indirect branches"),
             N_("Jumps and calls whose target the simulated predictor got wrong")),
    RECORDED("Ge", N_("Bus events"), N_("Atomic instructions, which lock the memory bus")),
    RECORDED("AcCost1", N_("L1 access cost"),
             N_("High where lines are loaded into the first-level cache but seldom used")),
    RECORDED("SpLoss1", N_("L1 unused bytes"),
             N_("Bytes loaded into the first-level cache and never used")),
    RECORDED("AcCost2", N_("Last-level access cost"),
             N_("High where lines are loaded into the last-level cache but seldom used")),
    RECORDED("SpLoss2", N_("Last-level unused bytes"),
             N_("Bytes loaded into the last-level cache and never used")),
    RECORDED("sysCount", N_("System calls"), N_("Calls into the kernel")),
    RECORDED("sysTime", N_("System call time"), N_("Elapsed time inside system calls")),
    RECORDED("sysCpuTime", N_("System call CPU time"), N_("Processor time inside system calls")),
    RECORDED("Time_(10ns)", N_("Time"), N_("Elapsed time, waiting included")),
    RECORDED("Time", N_("Time"), N_("Elapsed time, waiting included")),
    RECORDED("wall_time", N_("Time"), N_("Elapsed time, waiting included")),
    RECORDED("ns", N_("Time"), N_("Elapsed time, waiting included")),
    RECORDED("microseconds", N_("Time"), N_("Elapsed time, waiting included")),
    RECORDED("Ticks", N_("Ticks"),
             N_("Time on the profiler’s clock, which may count only processor time")),
    RECORDED("process_time", N_("CPU time"), N_("Processor time of the process")),
    RECORDED("Memory_(bytes)", N_("Memory growth"),
             N_("Each rise of the memory in use, added up; memory given back is not subtracted")),
    RECORDED(QUERN_KEPT_EVENT, N_("Memory kept"),
             N_("What calls still held when they returned; self cost is negative where a function "
                "freed what its callees made")),
    RECORDED("Memory", N_("Memory"),
             N_("Change of the memory in use; negative where memory was given back")),
    RECORDED("allocations", N_("Allocations"), N_("Objects allocated")),
    RECORDED("hits", N_("Line hits"), N_("How often lines ran, or were sampled")),
    RECORDED("Hits", N_("Samples"), N_("How often the profiler found the program here")),
    RECORDED("Samples", N_("Samples"), N_("How often the profiler found the program here")),
    RECORDED("Instructions", N_("Instructions"),
             N_("What the profiler counted; for a sampling profiler, samples")),
    RECORDED("cpu", N_("CPU time"), N_("Processor time, estimated from samples")),
    RECORDED("samples", N_("Samples"), N_("How often the profiler found the program here")),
    RECORDED("cpu-clock", N_("CPU time"), N_("Processor time, estimated from samples")),
    RECORDED("task-clock", N_("CPU time"), N_("Processor time, estimated from samples")),
    RECORDED("cycles", N_("Cycles"), N_("Processor cycles, estimated from samples")),
    RECORDED("page-faults", N_("Page faults"),
             N_("First uses of a page of memory, and reads of one from disk")),
    RECORDED("inuse_space", N_("Memory in use"), N_("Memory allocated and not yet freed")),
    RECORDED("alloc_space", N_("Memory allocated"), N_("All memory allocated, freed or not")),
    RECORDED("inuse_objects", N_("Objects in use"), N_("Objects allocated and not yet freed")),
    RECORDED("alloc_objects", N_("Allocations"), N_("Objects allocated")),

    /* pprofile records this one per line, where a sum of it means nothing. */
    DERIVED("usphit", "microseconds / hits", N_("Time per hit"),
            N_("Average time of one run of a line")),
    DERIVED("L1m", "I1mr + D1mr + D1mw", N_("L1 misses"),
            N_("All misses of the first-level caches")),
    DERIVED("LLm", "ILmr + DLmr + DLmw", N_("Last-level misses"),
            N_("All accesses that had to go to memory")),
    DERIVED("L2m", "I2mr + D2mr + D2mw", N_("L2 misses"),
            N_("All accesses that had to go to memory")),
    DERIVED("Bm", "Bcm + Bim", N_("Mispredicted branches"),
            N_("All branches that the simulated predictor got wrong")),
    {.name = "CEst",
     .formula = "Ir + 10 Bm + 10 L1m + 20 Ge + 100 L2m + 100 LLm",
     .title = N_("Estimated cycles"),
     .explanation = N_("A rough guess at processor cycles, from instructions and misses"),
     .has_optional_terms = TRUE},
    DERIVED("D1rate", "(D1mr + D1mw) / (Dr + Dw)", N_("D1 miss rate"),
            N_("The share of data accesses that missed the first-level cache")),
    DERIVED("LLrate", "LLm / (Ir + Dr + Dw)", N_("LL miss rate"),
            N_("The share of all accesses that had to go to memory")),
    DERIVED("LLrate", "L2m / (Ir + Dr + Dw)", N_("LL miss rate"),
            N_("The share of all accesses that had to go to memory")),
    DERIVED("Brate", "Bm / (Bc + Bi)", N_("Branch miss rate"),
            N_("The share of branches that were mispredicted")),
    {0},
};

const QuernKnownEvent *quern_known_event_find(const char *name)
{
    for (const QuernKnownEvent *event = quern_known_events; event->name; event++) {
        gsize length = strlen(event->name);
        /* Go's pprof picks the unit per file: cpu(ms), cpu(s). perf adds flags: cycles:u. */
        if (strncmp(name, event->name, length) == 0 &&
            (name[length] == '\0' || name[length] == '(' || name[length] == ':'))
            return event;
    }
    return NULL;
}
