# lib/libheddle.a, for -static-libheddle. It is one object, made of those of libheddle.so, in which
# all but the exported names are local, so that none can collide with a program's.

set(layers compile lower target host opt ir front devlib prelude support)
list(TRANSFORM layers PREPEND heddle_)
list(TRANSFORM layers REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE archives)
if(jansson_LIBRARY MATCHES "\\.a$")
    list(APPEND archives ${jansson_LIBRARY})
else()
    message(STATUS "Without jansson's archive, -static-libheddle needs -ljansson")
endif()

set(object ${PROJECT_BINARY_DIR}/CMakeFiles/heddle-runtime.o)
add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_LINKER} -r --gc-sections --gc-keep-exported -o ${object}
        $<TARGET_OBJECTS:heddle_runtime> --start-group ${archives} --end-group
    COMMAND ${CMAKE_OBJCOPY} --wildcard -G __heddle_* -G omp_* -G hd_* ${object}
    DEPENDS heddle_runtime ${layers}
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(heddle_static_runtime STATIC ${object})
set_target_properties(heddle_static_runtime PROPERTIES OUTPUT_NAME heddle LINKER_LANGUAGE C)
heddle_install(heddle_static_runtime lib)

configure_file(cmake/runtime.list lib/heddle/runtime.list COPYONLY)
install(FILES cmake/runtime.list DESTINATION lib/heddle)
