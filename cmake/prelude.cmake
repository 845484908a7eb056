# heddle_prelude: CUDA's built-in declarations, indexed by name, and its headers. See
# src/compile/prelude.h.

add_executable(heddle-prelude src/tools/prelude/main.c)
target_link_libraries(heddle-prelude PRIVATE heddle_front)

set(arguments)
set(inputs ${PROJECT_SOURCE_DIR}/devlib/rtc/prelude.h)
foreach(folder include/heddle/cuda devlib/rtc/libc)
    get_filename_component(name ${folder} NAME)
    set(folder ${PROJECT_SOURCE_DIR}/${folder})
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
    foreach(header ${headers})
        list(APPEND arguments "<heddle>/${name}/${header}" ${folder}/${header})
        list(APPEND inputs ${folder}/${header})
    endforeach()
endforeach()

add_custom_command(OUTPUT prelude_tables.c
    COMMAND heddle-prelude prelude_tables.c ${PROJECT_SOURCE_DIR}/devlib/rtc/prelude.h ${arguments}
    DEPENDS heddle-prelude ${inputs}
    COMMENT "Indexing CUDA's built-in declarations"
    VERBATIM)
add_library(heddle_prelude STATIC ${PROJECT_BINARY_DIR}/prelude_tables.c)
