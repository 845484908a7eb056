# The OpenCL platform is part of the runtime. The loader is given a small library in front of that,
# so that programs which link to the runtime see none of OpenCL's names in it.

target_link_libraries(heddle_runtime PRIVATE opencl_headers)

add_library(heddle-opencl SHARED src/tools/opencl_icd.c)
target_link_libraries(heddle-opencl PRIVATE heddle_runtime opencl_headers)
set_target_properties(heddle-opencl PROPERTIES
    C_VISIBILITY_PRESET default INSTALL_RPATH "$ORIGIN/.." BUILD_WITH_INSTALL_RPATH ON)
heddle_install(heddle-opencl lib/heddle)

set(library lib/heddle/libheddle-opencl.so)
file(CONFIGURE OUTPUT etc/OpenCL/vendors/heddle.icd CONTENT "${PROJECT_BINARY_DIR}/${library}\n")
# The prefix is only known when installing, and is empty for the root folder.
install(CODE "
    get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}/.\" ABSOLUTE)
    string(REGEX REPLACE /$ \"\" prefix \"\${prefix}\")
    set(icd \"\${prefix}/etc/OpenCL/vendors/heddle.icd\")
    message(STATUS \"Installing: \$ENV{DESTDIR}\${icd}\")
    file(WRITE \"\$ENV{DESTDIR}\${icd}\" \"\${prefix}/${library}\\n\")
    file(CHMOD \"\$ENV{DESTDIR}\${icd}\" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${icd}\")")
