# The libraries that heddle uses. They link statically where the system has the archive, so that a
# build also runs on a machine without them.

find_package(Threads REQUIRED)

# heddle_dependency(TARGET DEBIAN_PACKAGE HEADER [LIBRARY])
function(heddle_dependency target package header)
    find_path(${target}_INCLUDE_DIR ${header})
    if(ARGN)
        find_library(${target}_LIBRARY NAMES lib${ARGN}.a ${ARGN})
    endif()
    if(NOT ${target}_INCLUDE_DIR OR (ARGN AND NOT ${target}_LIBRARY))
        message(FATAL_ERROR "heddle needs ${target}: install ${package}, or run `make`, which does.")
    endif()
    add_library(${target} INTERFACE)
    target_include_directories(${target} SYSTEM INTERFACE ${${target}_INCLUDE_DIR})
    target_link_libraries(${target} INTERFACE ${${target}_LIBRARY})
endfunction()

heddle_dependency(xxhash libxxhash-dev xxhash.h)
heddle_dependency(jansson libjansson-dev jansson.h jansson)
heddle_dependency(libelf libelf-dev gelf.h elf)
heddle_dependency(spirv_headers spirv-headers spirv/unified1/spirv.h)
heddle_dependency(zlib zlib1g-dev zlib.h z)

# libelf's archive needs zlib, and from elfutils 0.189 on it may need zstd.
find_library(zstd_LIBRARY NAMES libzstd.a zstd)
target_link_libraries(libelf INTERFACE zlib $<$<BOOL:${zstd_LIBRARY}>:${zstd_LIBRARY}>)

find_path(opencl_headers_INCLUDE_DIR CL/cl_icd.h)
if(opencl_headers_INCLUDE_DIR)
    heddle_dependency(opencl_headers opencl-c-headers CL/cl_icd.h)
else()
    message(STATUS "No OpenCL platform: it needs Khronos's headers (Debian: opencl-c-headers)")
endif()

find_path(vulkan_headers_INCLUDE_DIR vulkan/vulkan_core.h)
if(vulkan_headers_INCLUDE_DIR)
    heddle_dependency(vulkan_headers libvulkan-dev vulkan/vulkan_core.h)
else()
    message(STATUS "No vulkan device: it needs Khronos's headers (Debian: libvulkan-dev)")
endif()
