# heddle_devlib: devlib/ as one encoded IR module, made by heddle's own front end and optimiser.

add_executable(heddle-bootstrap src/tools/bootstrap/main.c)
target_link_libraries(heddle-bootstrap PRIVATE heddle_lower heddle_opt)

# Relative paths keep this folder's name out of the library's locations and symbols.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} devlib/*.c)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS devlib/*.h devlib/*.inc include/heddle/*_abi.h)
set(units)
foreach(source ${sources})
    string(REGEX REPLACE "\\.c$" ".i" unit ${source})
    get_filename_component(folder ${unit} DIRECTORY)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    add_custom_command(OUTPUT ${unit}
        COMMAND ${CMAKE_C_COMPILER} -E -std=gnu17 -ffreestanding -D__HEDDLE__ -Idevlib -Iinclude
                ${source} -o ${PROJECT_BINARY_DIR}/${unit}
        DEPENDS ${source} ${headers}
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMENT "Preprocessing ${source}"
        VERBATIM)
    list(APPEND units ${unit})
endforeach()

add_custom_command(OUTPUT device_library.c
    COMMAND heddle-bootstrap device_library.c ${units}
    DEPENDS heddle-bootstrap ${units}
    COMMENT "Compiling the device library"
    VERBATIM)
add_library(heddle_devlib STATIC ${PROJECT_BINARY_DIR}/device_library.c)
