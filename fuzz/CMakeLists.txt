# Harnesses for libFuzzer. Without HEDDLE_FUZZ they only replay the files that they are given.

add_library(fuzz_tokens OBJECT tokens.c)
add_library(fuzz_replay OBJECT replay.c)

function(heddle_harness name)
    add_executable(fuzz-${name} ${name}.c)
    target_link_libraries(fuzz-${name} PRIVATE ${ARGN})
    if(NOT HEDDLE_FUZZ)
        target_link_libraries(fuzz-${name} PRIVATE fuzz_replay)
        return()
    endif()
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    if(NOT name STREQUAL ir)
        target_link_libraries(fuzz-${name} PRIVATE fuzz_tokens)
    endif()
endfunction()

heddle_harness(preprocessor heddle_front)
heddle_harness(parser heddle_compile)
heddle_harness(ir heddle_ir)
heddle_harness(ptx heddle_support jansson Threads::Threads)
target_sources(fuzz-ptx PRIVATE $<TARGET_OBJECTS:heddle_sim>)
target_include_directories(fuzz-ptx PRIVATE ${PROJECT_SOURCE_DIR}/sim)

if(HEDDLE_FUZZ)
    # Tracing comparisons halves the parsers' speed, and whole tokens are mutated anyway.
    foreach(layer front lower opt host compile)
        target_compile_options(heddle_${layer} PRIVATE -fno-sanitize-coverage=trace-cmp)
    endforeach()
    # No harness goes as far as a back end.
    target_compile_options(heddle_target PRIVATE -O0 -fno-sanitize=all)
endif()
